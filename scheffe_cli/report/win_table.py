"""The win table as text."""

from scheffe_cli.result import Result, Standing
from scheffe_cli.words import WIDTH, Line, below_in_table, columns, plain, wrapped

_MOST_ROWS = 10
_ROWS_OF_A_LONG_TABLE = 5
_MATCH = "Of two, the nearer to the data wins their match; score is the worst miss in a match. "


def win_table(result: Result) -> list[Line]:
    table = result.table
    shown = table if len(table) <= _MOST_ROWS else table[:_ROWS_OF_A_LONG_TABLE]
    has_ties = any(row.ties for row in table)
    header = ["won", "lost", *["tied"] * has_ties, "score", "TV ≥"]
    rows = [
        [
            *map(str, [row.wins, row.losses, *[row.ties] * has_ties]),
            f"{row.score:.3f}",
            below_in_table(row.tv_lower),
        ]
        for row in shown
    ]
    if table[0].criteria is not None:
        # A learner's finalists are of one family, and BIC alone says enough of them.
        chosen = slice(None) if result.method == "fit" else slice(2, 3)
        header += ["log-lik", "AIC", "BIC", "KS"][chosen]
        rows = [cells + _criteria(row)[chosen] for cells, row in zip(rows, shown, strict=True)]
    if 1 < len(table) <= _MOST_ROWS:
        # Beside the criteria there is room only for a tight grid, which also tells the wins.
        tight = result.method == "fit"
        grid = _grid(result, "" if tight else " ")
        header, *rows = (
            [*row[2 * tight :], cells] for row, cells in zip([header, *rows], grid, strict=True)
        )
    room = max(WIDTH - len(columns([header, *rows], 0)[0]) - 6, 10)
    names = [f"{rank:>2} {plain(row.name, room)}" for rank, row in enumerate(shown, start=1)]
    text = columns(
        [["Win table", *header], *([name, *row] for name, row in zip(names, rows, strict=True))]
    )
    lines = [Line(text[0], "bold"), *map(Line, text[1:])]
    if len(shown) < len(table):
        among = f", the finalists of {result.candidates:,}" * (result.candidates > len(table))
        lines.append(Line(f"   … of {len(table):,} rows{among}; --json lists them all.", "dim"))
    if len(table) > 1:
        lines += wrapped(_MATCH + result.caption, "dim", "   ", "   ")
    return lines


def _criteria(row: Standing) -> list[str]:
    assert row.criteria is not None
    ks = "-" if row.ks is None else f"{row.ks:.3f}"
    return [*map(_figure, vars(row.criteria).values()), ks]


def _figure(value: float | None) -> str:
    if value is None:
        return "-"
    return (
        f"{value:.1f}"
        if abs(value) < 1e4
        else f"{value:.0f}"
        if abs(value) < 1e8
        else f"{value:.2e}"
    )


def _grid(result: Result, gap: str) -> list[str]:
    """A header of ranks, then for each row its result against each of them."""
    winners = {frozenset((match.first, match.second)): match.winner for match in result.matches}
    names = [row.name for row in result.table]

    def cell(name: str, rival: str) -> str:
        winner = winners.get(frozenset((name, rival)))
        return "·" if name == rival else "=" if winner is None else "W" if winner == name else "L"

    ranks = [str(rank % 10) for rank in range(1, len(names) + 1)]
    rows = [gap.join(cell(name, rival) for rival in names) for name in names]
    return [f"v {gap.join(ranks)}", *rows]
