"""Text on its way to one player."""

from empire_port.events import Output

_BUFFER_SIZE = 500


class Screen:
    """The original's output buffer, which shows in the game in three ways.

    An unfinished line waits in it, so the answer to ^C overtakes it. While it is `held`, whole lines wait
    too. And a notice to another country is made of whatever is waiting.
    """

    __slots__ = ("held", "pending", "sent")

    def __init__(self) -> None:
        self.sent: list[Output] = []
        self.pending = ""
        self.held = False

    def write(self, text: str) -> None:
        if text[-1:] == "\n" and not self.held:
            self.sent.append(self.pending + text)
            self.pending = ""
            return
        if not self.held and (end := text.rfind("\n") + 1):
            self.sent.append(self.pending + text[:end])
            text = text[end:]
        else:
            text = self.pending + text
        if len(text) >= _BUFFER_SIZE:
            end = len(text) - len(text) % _BUFFER_SIZE
            self.sent.append(text[:end])
            text = text[end:]
        self.pending = text

    def flush(self) -> None:
        if self.pending:
            self.sent.append(self.take_pending())

    def release(self) -> None:
        """Stop holding, and send what has gathered."""
        self.held = False
        if self.pending:
            self.flush()

    def take_pending(self) -> str:
        text, self.pending = self.pending, ""
        return text

    def take_sent(self) -> list[Output]:
        """All that is ready, with each run of text in one piece."""
        output: list[Output] = []
        run: list[str] = []
        for part in self.sent:
            if isinstance(part, str):
                run.append(part)
            else:
                output += ["".join(run), part] if run else [part]
                run = []
        self.sent = []
        return [*output, "".join(run)] if run else output
