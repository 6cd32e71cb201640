"""What every command that reads samples does with its plan: read, run, write, exit."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from typer import Context, Exit

from scheffe_cli.cli import output
from scheffe_cli.cli.options import Shared, numbers
from scheffe_cli.errors import InputError
from scheffe_cli.io.table import open_table
from scheffe_cli.pipeline.plans import Plan
from scheffe_cli.pipeline.run import run
from scheffe_cli.progress import advance
from scheffe_cli.report.data import as_dict, error_dict
from scheffe_cli.report.figure import figure_format, save_figure
from scheffe_cli.report.files import write_whole
from scheffe_cli.report.spec import spec_text
from scheffe_cli.report.strict_json import json_line
from scheffe_cli.result import Result
from scheffe_cli.settings import Settings
from scheffe_cli.status import worst_status
from scheffe_cli.words import BLANK, listing, quoted


def execute(
    context: Context, make_plan: Callable[[], Plan], options: Shared, spec: Path | None
) -> None:
    if not options.samples and sys.stdin.isatty():
        output.complain(f"give a file of samples, or pipe them in. {context.get_usage()}")
        raise Exit(2)
    paths = [None if path == Path("-") else path for path in options.samples or [Path("-")]]
    if options.plot is not None:
        figure_format(options.plot)
    inputs = [path or Path("/dev/stdin") for path in paths]
    output.check_targets([options.save, options.plot], [*inputs, spec])
    levels = numbers(options.quantiles, "--quantiles")
    settings = Settings(
        options.delta,
        options.seed,
        levels,
        options.bootstrap,
        options.expect,
        options.max_tv,
        independent=options.independent,
        skip_missing=options.skip_missing,
    )
    advance("Preparing", 0)
    plan = make_plan()
    with open_table(paths, options.table_options(options.column), kind=plan.kind) as table:
        groups = table.groups(table.names[0])
        if options.by is not None:
            from scheffe_cli.pipeline.groups import absent_groups, run_groups

            names = [name or "" for name in groups.names]
            samples = ((name or "", sample) for name, sample in groups)
            if settings.max_tv is not None and (absent := absent_groups(plan, names)):
                output.complain(
                    f"No rows, and so no check, for {listing(list(map(quoted, absent)), 10)}."
                )
            raise Exit(_many(run_groups(plan, names, samples, settings), plan.command, options))
        [(_, sample)] = groups
    if isinstance(sample, InputError):
        raise sample
    raise Exit(_one(run(plan, sample, settings), options))


def _one(result: Result, options: Shared) -> int:
    from scheffe_cli.report.text import report

    with _files_written(_entries(result), [result], options):
        if options.json:
            output.say(json_line(as_dict(result)))
        else:
            output.show(report(result))
        for gate in result.gates:
            output.complain(gate.message)
    return result.status


def _many(
    outcomes: Iterable[tuple[str, Result | InputError]], command: str, options: Shared
) -> int:
    from scheffe_cli.report.groups import group_summary, group_table

    entries, drawn, lines, rows, messages, statuses = [], [], [], [], [], set()
    for name, outcome in outcomes:
        if isinstance(outcome, InputError):
            statuses.add(2)
            messages.append(f"group {quoted(name)}: {outcome}")
        else:
            statuses.add(outcome.status)
            messages += [f"group {quoted(name)}: {g.message}" for g in outcome.gates if g.status]
            entries += _entries(outcome) if options.save else []
            drawn += [outcome] if options.plot else []
        if not options.json:
            rows.append(group_summary(name, outcome))
        elif isinstance(outcome, InputError):
            lines.append(json_line(error_dict(command, name, outcome)))
        else:
            lines.append(json_line(as_dict(outcome)))
    with _files_written(entries, drawn, options):
        if options.json:
            output.say("\n".join(lines))
        else:
            output.show(group_table(rows))
        for message in messages:
            output.complain(message)
    return worst_status(statuses)


def _entries(result: Result) -> list[dict[str, Any]]:
    name = {} if result.group is None else {"name": result.group or BLANK}
    return [] if result.winner is None else [result.winner.entry | name]


@contextmanager
def _files_written(
    entries: list[dict[str, Any]], results: list[Result], options: Shared
) -> Iterator[None]:
    """Files come first, as a closed pipe ends the run. A failed figure is told of last."""
    if options.save is not None and entries:
        write_whole(options.save, spec_text(entries).encode())
    failure = None
    try:
        if options.plot is not None and results:
            advance("Drawing", 0)
            save_figure(results, options.plot)
    except InputError as error:
        failure = error
    yield
    if failure is not None:
        raise failure
