"""Who is told of what, besides the sender of the command. All of it follows from the notes that an act wrote."""

from collections.abc import Callable

from mailnomic.app import results
from mailnomic.app.transaction import Transaction
from mailnomic.engine.entities import Person, Submission
from mailnomic.engine.facts import Fact
from mailnomic.engine.words import counted
from mailnomic.mail.composing import Draft
from mailnomic.notices import views
from mailnomic.store.addresses import Address
from mailnomic.store.outbox import ANSWER, BULLETIN


def spread(transaction: Transaction, notes: list[Fact], told: Person | None = None) -> None:
    """`told` is the person who gets these notes in a receipt."""
    for note in notes:
        if tell := _TELLINGS.get(note.subject):
            tell(transaction, note, notes)
    if any(note.subject in ("closed", "victory") for note in notes):
        results.send(transaction, notes[0].day)
    _private_words(transaction, notes, told)


def _private_words(transaction: Transaction, notes: list[Fact], told: Person | None) -> None:
    by_person: dict[int, list[Fact]] = {}
    for note in notes:
        if note.audience > 0 and note.text and note.subject != "fault" and not (told and note.audience == told.id):
            by_person.setdefault(note.audience, []).append(note)
    for id, private in by_person.items():
        lines = [f"{note.text} (Rule {note.rule})" for note in private[:100]]
        transaction.tell(transaction.game.state.people[id], "For your eyes only", "word.txt", lines=lines)


def _submission(transaction: Transaction, note: Fact) -> Submission:
    return transaction.game.state.submissions[(note.new.get("proposal") or note.new["point"])["id"]]


def _notice(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    game, submission = transaction.game, _submission(transaction, note)
    rewritten = note.subject == "rewritten"
    subject = f"{submission} {'rewritten' if rewritten else f'by {submission.player}'}: {submission.title}"
    replaced = [each.text for each in notes if each.subject == "replaced"]
    for person in dict.fromkeys([game.moderator, submission.player.person if rewritten else game.clerk]):
        transaction.tell(person, subject, "notice.txt", submission=submission, news=[note.text, *replaced])


def _answered(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    point = _submission(transaction, note)
    transaction.tell(point.player.person, f"The Emperor has answered {point}", "word.txt", lines=[note.text])


def _announce(transaction: Transaction, subject: str, **context: object) -> None:
    addresses = transaction.addresses.all_main()
    for person in views.members(transaction.game):
        if address := addresses.get(person.id):
            transaction.send(
                address,
                Draft(transaction.subject(subject), transaction.write("announcement.txt", person, **context)),
                BULLETIN,
            )


def _proclamation(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    after = [each.text for each in views.told(notes[notes.index(note) + 1 :])][:60]
    _announce(transaction, f"Proclamation: {note.new['heading']}", lead=note.text, words=note.new["words"], after=after)


def _directive(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    lead = note.text.partition(":")[0] + "."
    _announce(transaction, "A Directive from the Emperor", lead=lead, words=note.new["words"], after=[])


def _announcement(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    """However many a script makes in one act, they make one mail."""
    every = [each for each in notes if each.subject == "announcement"]
    if note is every[0]:
        words = "\n\n".join(each.text for each in every[:20])
        _announce(
            transaction, f"News under Rule {note.rule}", lead=f"Rule {note.rule} has news.", words=words, after=[]
        )


def _welcome(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    welcome(transaction, transaction.game.state.people[note.new["person"]["id"]])


def welcome(transaction: Transaction, person: Person) -> None:
    transaction.tell(person, f"Welcome, {person}", "welcome.txt")


def _resumed(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    """A deadline that passed during the pause is not sprung on anyone."""
    if (deadline := transaction.deadline) and deadline <= transaction.now:
        transaction.head.day_began = transaction.now


def _handover(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    transaction.tell(
        transaction.game.state.people[note.new["person"]["id"]], "You have a new player", "word.txt", lines=[note.text]
    )


def _undo(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    affected = note.new["people"]
    for person in views.members(transaction.game):
        if person != transaction.game.moderator and (affected is None or person.id in affected):
            transaction.tell(person, "The Emperor undid something", "word.txt", lines=[note.text])


def _vote(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    examples = [f"vote {note.new['number']} {choice}" for choice in note.new["choices"]]
    for id in note.new["people"]:
        lines = [note.text, "To vote, reply with one of these for each of your players that has a vote:"]
        transaction.tell(
            transaction.game.state.people[id], f"Vote {note.new['number']}", "word.txt", lines=lines, examples=examples
        )


def _fault(transaction: Transaction, note: Fact, notes: list[Fact]) -> None:
    number = note.new["number"]
    transaction.tell(
        transaction.game.moderator,
        f"The script of Rule {number} is suspended",
        "fault.txt",
        number=number,
        fault=note.text,
    )


def send_docket(transaction: Transaction, address: Address, waiting: bool = False) -> None:
    undecided = transaction.game.state.undecided
    text = transaction.write(
        "docket.txt",
        transaction.game.moderator,
        proposals=undecided["proposal"],
        points=undecided["point"],
        waiting=waiting,
    )
    heading = "The Day is waiting for you" if waiting else "The docket"
    subject = f"{heading}: {counted(undecided.count('proposal'), 'proposal')}"
    transaction.send(address, Draft(transaction.subject(subject), text), ANSWER)


_TELLINGS: dict[str, Callable[[Transaction, Fact, list[Fact]], None]] = {
    "proposed": _notice,
    "point": _notice,
    "rewritten": _notice,
    "answered": _answered,
    "proclamation": _proclamation,
    "directive": _directive,
    "announcement": _announcement,
    "joined": _welcome,
    "appointment": _welcome,
    "handover": _handover,
    "resumed": _resumed,
    "undo": _undo,
    "vote": _vote,
    "fault": _fault,
}
