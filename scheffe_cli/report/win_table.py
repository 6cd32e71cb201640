"""The win table as text. The column that decides the order comes first."""

from collections.abc import Callable

from scheffe_cli.result import Result, Standing
from scheffe_cli.words import WIDTH, Line, below_in_table, columns, plain, wrapped

_MOST_ROWS = 10
_ROWS_OF_A_LONG_TABLE = 5
_MATCHES = (
    "Each pair plays a match, won by the one nearer to the data; the worst miss is how far "
    "a candidate was from the data in its worst match."
)
_WIDE = "Each pair also plays a match on the data; only wide results are counted here."

# By the field of a standing that each shows: the title's two lines, and the cell.
COLUMNS: dict[str, tuple[str, str, Callable[[Standing], str]]] = {
    "behind": ("points", "behind", lambda row: _figure(row.behind)),
    "score": ("worst", "miss", lambda row: f"{row.score:.3f}"),
    "wins": ("", "won", lambda row: f"{row.wins:,}"),
    "losses": ("", "lost", lambda row: f"{row.losses:,}"),
    "wide_wins": ("wide", "wins", lambda row: f"{row.wide_wins:,}"),
    "wide_losses": ("wide", "losses", lambda row: f"{row.wide_losses:,}"),
    "ties": ("", "tied", lambda row: f"{row.ties:,}"),
    "tv_lower": (
        "off by",
        "at least",
        lambda row: below_in_table(row.tv_lower),
    ),
    "aic": ("", "AIC", lambda row: _figure(getattr(row.criteria, "aic", None))),
    "bic": ("", "BIC", lambda row: _figure(getattr(row.criteria, "bic", None))),
}


def shown_columns(result: Result) -> list[str]:
    fitted, tied = result.table[0].behind is not None, any(row.ties for row in result.table)
    criteria = ["aic", "bic"] * (fitted and result.family is None)
    if len(result.table) == 1:
        return ["tv_lower", *criteria]
    # Fits of one data set are so alike that chance decides most of their matches.
    record = (
        ["wide_wins", "wide_losses"] if fitted else ["wins", "losses", *["ties"] * tied, "score"]
    )
    return list(dict.fromkeys([result.ranking.column, *record, "tv_lower", *criteria]))


def caption(result: Result) -> str:
    explained = _WIDE if result.table[0].behind is not None else _MATCHES
    return f"{result.ranking.caption} {explained}" * (len(result.table) > 1)


def win_table(result: Result) -> list[Line]:
    table = result.table
    shown = table if len(table) <= _MOST_ROWS else table[:_ROWS_OF_A_LONG_TABLE]
    tops, titles, cells = zip(*map(COLUMNS.__getitem__, shown_columns(result)), strict=True)
    rows = [list(tops), list(titles), *([cell(row) for cell in cells] for row in shown)]
    if 2 < len(table) <= _MOST_ROWS and table[0].behind is None:
        rows = [[*row, grid] for row, grid in zip(rows, _grid(result), strict=True)]
    room = max(WIDTH - max(map(len, columns(rows, 0))) - 5, 10)
    names = [f"{rank:>2} {plain(row.name, room)}" for rank, row in enumerate(shown, start=1)]
    text = columns(
        [[name, *row] for name, row in zip(["", "Win table", *names], rows, strict=True)]
    )
    lines = [Line(line, "bold" if at < 2 else "") for at, line in enumerate(text)]
    if len(shown) < len(table):
        among = f", the finalists of {result.candidates:,}" * (result.candidates > len(table))
        lines.append(Line(f"   … of {len(table):,} rows{among}; --json lists them all.", "dim"))
    key = " W won, L lost, = tied." * any("=" in row[-1] for row in rows)
    return lines + wrapped(caption(result) + key, "dim", "   ", "   ")


def _figure(value: float | None) -> str:
    if value is None or not abs(value) < float("inf"):
        return "-"
    return format(value + 0.0, ".1f" if abs(value) < 1e4 else ".0f" if abs(value) < 1e8 else ".2e")


def _grid(result: Result) -> list[str]:
    """Two lines of header, then for each row its result against each of the others."""
    winners = {frozenset((match.first, match.second)): match.winner for match in result.matches}
    names = [row.name for row in result.table]

    def cell(name: str, rival: str) -> str:
        winner = winners.get(frozenset((name, rival)))
        return "·" if name == rival else "=" if winner is None else "W" if winner == name else "L"

    ranks = " ".join(str(rank % 10) for rank in range(1, len(names) + 1))
    return ["against", ranks, *(" ".join(cell(name, rival) for rival in names) for name in names)]
