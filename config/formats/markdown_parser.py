"""markdown-it, made to count its steps against the import's limit.

A file's length doesn't bound the library's work. It goes over the same text again for each bracket
or quotation that is left open. Its tables are off, since it fills out each short row of a wide one.
"""

from markdown_it import MarkdownIt
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from config.formats.problems import Report


class MarkdownParser:
    """Parses one file. Its methods raise OverLimit once the import has no steps left."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._links: EnvType = {}
        self._tokens_counted = 0
        self._library = MarkdownIt("commonmark", {"html": False}).disable("fence")
        # The library also tries this rule on each line where it seeks the end of one of these.
        blocks = ["paragraph", "reference", "blockquote", "list"]
        self._library.block.ruler.before("code", "count", self._count_block, {"alt": blocks})
        self._library.block.ruler.at("reference", _one_line_reference)
        self._library.inline = self._inline = _CountingInline(report)

    def blocks(self, text: str) -> list[Token]:
        """Return the file's blocks. Each keeps its lines as written, and so their numbers."""
        tokens: list[Token] = []
        self._library.block.parse(text, self._library, self._links, tokens)
        return tokens

    def words(self, marked_up: str, line: int) -> str:
        """Return a line or a cell without its markup. `blocks` has found the file's links."""
        self._inline.line = line
        return _text(ParserInline.parse(self._inline, marked_up, self._library, self._links, []))

    def _count_block(self, state: StateBlock, start: int, end: int, silent: bool) -> bool:
        new_tokens = len(state.tokens) - self._tokens_counted
        self._report.count_markdown_steps(1 + new_tokens, start + 1)
        self._tokens_counted = len(state.tokens)
        return False


def _one_line_reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a link's definition from one line. Over many, the library takes quadratic time."""
    last_line, state.lineMax = state.lineMax, start + 1
    found = reference(state, start, end, silent)
    state.lineMax = last_line
    return found


class _CountingInline(ParserInline):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self._report = report
        self.line = 1
        self.ruler.after("text", "count", self._count_mark)

    def _count_mark(self, state: StateInline, silent: bool) -> bool:
        steps = 1
        if state.src.startswith("](", state.pos):
            # The library has sought the end of a link's address here, and found none.
            space = state.src.find(" ", state.pos, state.posMax)
            steps += (state.posMax if space < 0 else space) - state.pos
        self._report.count_markdown_steps(steps, self.line)
        return False

    def skipToken(self, state: StateInline) -> None:
        """The library calls this as it looks ahead for a closing bracket."""
        self._report.count_markdown_steps(1, self.line)
        super().skipToken(state)

    def parse(self, src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
        """The library calls this to read an image's description a second time."""
        self._report.count_markdown_steps(len(src), self.line)
        return super().parse(src, md, env, tokens)


def _text(tokens: list[Token]) -> str:
    return "".join(_text(each.children) if each.children else each.content for each in tokens)
