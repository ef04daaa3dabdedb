"""The commands. Each says what it did, or gives one sentence and a non-zero exit."""

import json
import logging
import os
import shlex
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import typer

from mailnomic import __version__
from mailnomic.app import backups
from mailnomic.app.service import GameService, GameViewer
from mailnomic.cli import init as initialising
from mailnomic.cli import operating, process, questions
from mailnomic.cli.opening import config_at, opened
from mailnomic.engine.words import listed
from mailnomic.files import OperatorError
from mailnomic.mail.addresses import without_keys
from mailnomic.mail.charsets import decode
from mailnomic.notices import views
from mailnomic.rulesets.catalogue import RULESETS
from mailnomic.store.audit import discrepancies
from mailnomic.store.database import StorageError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
Numbers = Annotated[list[int] | None, typer.Argument(help="Which ones, by the numbers that the list gives.")]
ConfigPath = Annotated[str, typer.Option("--config", "-c", help="The game's config.toml, or its folder.")]
BAD_USAGE = 2
_RULESETS = listed((each.name for each in RULESETS), "or")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"mailnomic {__version__}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    config: ConfigPath = "config.toml",
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_show_version)] = False,
) -> None:
    """A server for playing Nomic by email."""
    context.obj = Path(config)


def _opened(context: typer.Context) -> AbstractContextManager[GameService]:
    return opened(config_at(context.obj))


@app.command()
def demo(
    exit: Annotated[bool, typer.Option("--exit", help="Stop after the game.")] = False,
    ruleset: Annotated[str, typer.Option(help=f"Which game to show: {_RULESETS}.")] = "game21",
) -> None:
    """Play a short game through a real server on loopback, and then stay up for you to play on."""
    from mailnomic.cli.demo import run_demo
    from mailnomic.rulesets.catalogue import RULESETS

    if not (chosen := [each for each in RULESETS if each.name == ruleset]):
        raise OperatorError(f'There is no ruleset "{ruleset}". Choose {_RULESETS}.')
    run_demo(not exit, chosen[0])


@app.command()
def init(
    folder: Annotated[str | None, typer.Argument(help="Where the game is to live.")] = None,
    address: Annotated[str | None, typer.Option(help="The game's own mail address.")] = None,
    ruleset: Annotated[str | None, typer.Option(help=f"Which game to play: {_RULESETS}.")] = None,
    emperor: Annotated[
        str | None, typer.Option("--emperor", "--moderator", help='Who runs the game, as "Name <address>".')
    ] = None,
    scribe: Annotated[str | None, typer.Option(help="The same. The Emperor, if left out.")] = None,
    provider: Annotated[str | None, typer.Option(help="gmail, fastmail or microsoft: fills in its servers.")] = None,
    rules: Annotated[
        Path | None, typer.Option(help="A file of rules to start from, in place of the ruleset's.")
    ] = None,
    seed: Annotated[str | None, typer.Option(help="Fixes the dice, for tests.")] = None,
) -> None:
    """Create a game. It asks for whatever it needs and isn't given."""
    initialising.create_game(questions.completed(folder, address, ruleset, (emperor, scribe), provider), rules, seed)


@app.command()
def serve(context: typer.Context) -> None:
    """Run the game: mail in and out, the schedule and the site."""
    from mailnomic.server.server import Server, wait_for_a_signal

    process.log_to_stderr(logging.INFO)
    with _opened(context) as service, wait_for_a_signal() as wait, Server(service):
        logging.getLogger("mailnomic").info(
            "serving %s; the site is at %s", service.address.address, service.config.web_url
        )
        wait()


@app.command()
def deliver(
    context: typer.Context,
    to: Annotated[str | None, typer.Option(help="The envelope's recipient, if the headers may not name it.")] = None,
) -> None:
    """Take one mail on standard input. Exits with 0 once it is stored, and 75 for "try later"."""
    try:
        with _opened(context) as service:
            status = operating.deliver(service, process.standard_input(), to)
    except Exception as error:  # any other exit would make the mail server bounce the move for good
        print(without_keys(str(error)), file=sys.stderr)
        status = os.EX_TEMPFAIL
    raise typer.Exit(status)


@app.command()
def send(
    context: typer.Context,
    person: Annotated[str, typer.Option("--as", help="A person's name or address.")],
    text: Annotated[list[str], typer.Argument(help='The commands, or "-" for standard input.')],
) -> None:
    """Give commands for someone, and print the receipt. The log says that you did."""
    with _opened(context) as service:
        words = decode(process.standard_input().read()) if text == ["-"] else " ".join(text)
        print(operating.send(service, person, words), end="")


@app.command()
def close_day(context: typer.Context) -> None:
    """Close the Day now."""
    with _opened(context) as service:
        print(operating.close_day(service))


@app.command()
def publish(context: typer.Context) -> None:
    """Write the whole site, and run site.publish_command."""
    from mailnomic.site.publisher import Publisher, report_misfits
    from mailnomic.site.uploading import upload

    with _opened(context) as service:
        report_misfits(service.config)
        written = Publisher(service).publish(afresh=True)
        if service.config.site.publish_command:
            upload(service.config)
        print(f"The site in {service.config.path('site')} is up to date; {len(written)} files changed.")


@app.command()
def state(context: typer.Context) -> None:
    """Print the public state as JSON."""
    with _opened(context) as service, GameViewer(service).snapshot() as snapshot:
        print(json.dumps(service.address.alone_in_all(views.public_state(snapshot.game)), indent=1))


@app.command()
def verify(context: typer.Context) -> None:
    """Replay the journal, check the dice, and compare with the tables. Exits with 0 only if all agree."""
    with _opened(context) as service, service.database.reading() as connection:
        found = [line for line, _ in zip(discrepancies(connection), range(20), strict=False)]
    print("\n".join(found) or "The journal, the dice and the tables agree.")
    raise typer.Exit(bool(found))


@app.command()
def doctor(context: typer.Context) -> None:
    """Try the configuration, templates, database, mailbox, relay and DNS, and say what to fix."""
    from mailnomic.cli.doctor import examine

    raise typer.Exit(not examine(config_at(context.obj)))


@app.command()
def authorize(context: typer.Context) -> None:
    """Get leave to use a mailbox that takes no password, by a code that you enter in any browser."""
    operating.authorize(config_at(context.obj))


@app.command()
def outbox(
    context: typer.Context,
    numbers: Numbers = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try those mails now, or all.")] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Give those mails up.")] = False,
) -> None:
    """List the mail that is waiting or parked."""
    with _opened(context) as service:
        print(operating.outbox(service, numbers, retry, discard))


@app.command()
def crashed(
    context: typer.Context,
    numbers: Numbers = None,
    retry: Annotated[bool, typer.Option("--retry", help="Run those mails again, or all.")] = False,
) -> None:
    """List the incoming mail that crashed its handler."""
    with _opened(context) as service:
        for line in operating.crashed(service, numbers or [], retry):
            print(line)


@app.command()
def address(
    context: typer.Context,
    person: Annotated[str, typer.Argument(help="A person's name or address.")],
    new: Annotated[str | None, typer.Argument(help="The address that is to replace theirs.")] = None,
) -> None:
    """Show a person's addresses, or replace them with a new one."""
    with _opened(context) as service:
        print(operating.change_address(service, person, new))


@app.command()
def backup(
    context: typer.Context, file: Annotated[Path, typer.Argument(help="A new file, or a backup to replace.")]
) -> None:
    """Write the whole game, with its configuration, to one private file. It is safe while serving."""
    with _opened(context) as service:
        backups.back_up_on_request(service.config, service.database, file)
    print(f"The game is backed up in {file}.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    folder: Annotated[Path, typer.Argument(help="The new game folder.")],
    database: Annotated[str | None, typer.Option(help="The URL of an empty PostgreSQL database to use.")] = None,
) -> None:
    """Make a new game folder from a backup."""
    backups.restore(file, folder, database)
    print(f"The game is restored. Run it with: mailnomic -c {shlex.quote(str(folder / 'config.toml'))} serve")


def main() -> None:
    process.prepare_streams()
    process.log_to_stderr(logging.WARNING)
    try:
        app(process.config_first(sys.argv[1:]), prog_name="mailnomic")
    except (OperatorError, StorageError, OSError) as error:
        sys.exit(process.explained(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit as ended:  # a slip in a mail server's pipe command must not bounce the move
        sys.exit(os.EX_TEMPFAIL if ended.code == BAD_USAGE and "deliver" in sys.argv else ended.code)
