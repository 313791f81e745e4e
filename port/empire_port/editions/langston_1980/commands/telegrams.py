"""`telegram` and `read`."""

from empire_formats.langston_1980 import names
from empire_formats.langston_1980.enums import Rank, Verb
from empire_formats.langston_1980.records import TELEGRAM_SIZE, unpack_telegrams
from empire_port.editions.langston_1980.dialogue import ask
from empire_port.editions.langston_1980.rules import post
from empire_port.editions.langston_1980.state.player import Representative, Stopped
from empire_port.editions.langston_1980.state.site import FOLDER
from empire_port.editions.langston_1980.state.typed import NOTHING, Typed
from empire_port.sightings import OwnFigures

_END_OF_TEXT = "\x04"


async def telegram(player: Representative) -> None:
    recipient = await ask.country(player, player.words[1], "for which country? ")
    if player.nations[recipient].rank <= Rank.VISITOR:
        raise player.refuse(f'{player.nations.name(recipient)} has no "telegram priveleges".\n')
    if not (text := await compose(player, player.nations.name(recipient), player.words[2])):
        raise player.refuse("Command ignored")
    post.send(player, player.number, recipient, text)
    if not player.is_deity and player.overlay.nation.rank != Rank.DEITY:
        post.report(player, player.number, Verb.SENT_TELEGRAM, recipient)


async def compose(player: Representative, addressee: str, file: Typed) -> str:
    """From the file if one is named, or else typed up to an end of file."""
    if file is not NOTHING:
        return await _read_letter(player, file)
    player.say("telegrams.compose", name=addressee)
    text = ""
    while line := await player.teletype.read(TELEGRAM_SIZE - len(text)):
        if len(text + line) >= TELEGRAM_SIZE:
            player.teletype.write_uncopied(player.text("telegrams.too_long"))
            continue
        text += line
        if line.startswith(_END_OF_TEXT):
            break
    return text


async def _read_letter(player: Representative, file: str) -> str:
    if not player.site.allows_files():
        raise Stopped
    if (text := await player.site.read_file(file)) is None:
        raise player.refuse(f'Can\'t open "{file}"')
    if not text[:TELEGRAM_SIZE].endswith("\n"):
        raise player.refuse(f"Max telegram size is {TELEGRAM_SIZE - 1}")
    return text[:TELEGRAM_SIZE][:-1]


async def read(player: Representative) -> None:
    mailbox = names.mailbox(player.number)
    if (mail := player.files.read(mailbox)) is None:
        raise player.refuse(player.text("telegrams.no_mailbox", path=f"{FOLDER}/DATA/{mailbox}"))
    shown = 0
    for head, text in unpack_telegrams(mail):
        if not 0 <= head.length <= TELEGRAM_SIZE:
            raise player.refuse(f"Telegraph wires cut!  (size={head.length})\n")
        player.write(
            f"Telegram from {player.nations.name(head.sender)}, (#{head.sender})"
            if head.sender
            else "BULLETIN!     "
        )
        text = text if player.site.prints_nul else text.removesuffix("\0")
        player.write(f"  dated {player.date(head.time)}{text}\n")
        shown += 1
    player.see(OwnFigures(unread=False))
    if not shown:
        player.say("telegrams.none")
    elif (await player.ask(_offer_to_delete(player, shown))).startswith("y"):
        player.files.replace(mailbox, (player.files.read(mailbox) or b"")[len(mail) :])


def _offer_to_delete(player: Representative, telegrams: int) -> str:
    is_rare = player.random() > 24576
    if telegrams == 1:
        return "Forget this one? " if is_rare else "Shall I burn it? "
    return "Into the shredder, boss? " if is_rare else player.text("telegrams.ask_delete")
