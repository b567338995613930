"""The messages themselves: their order, their framing, and what is wrong with them."""
import json
import signal

import pytest
from editor import Refused, position_of, text_in

GOOD = "outputs: {a: 1}\n"


def is_alive(editor):
    return editor.show(GOOD).problems() == []


def test_it_ends_with_zero_only_after_a_shutdown(start):
    orderly, abrupt, abandoned, ended = start(), start("--stdio"), start(), start()
    assert orderly.ask("shutdown") is None
    with pytest.raises(Refused, match="shut down"):
        orderly.ask("textDocument/hover")
    orderly.tell("exit")
    abrupt.tell("exit")
    abandoned.write(b"Content-Length: 100\r\n\r\n{")
    abandoned.process.stdin.close()
    abandoned.process.stdin = None
    ended.process.terminate()
    statuses = [each.process.wait(30) for each in (orderly, abrupt, abandoned, ended)]
    assert statuses == [0, 1, 1, -signal.SIGTERM]


def test_a_request_before_initialize_is_refused(start):
    with pytest.raises(Refused) as refusal:
        start(capabilities=None).ask("textDocument/hover")
    assert refusal.value.code == -32002


@pytest.mark.parametrize("body, code", [
    (b"", -32700), (b"{nonsense", -32700), (b'{"id": 1, "method": "\xff"}', -32700),
    (b"[]", -32600), (b"7", -32600), (b'{"id": 1}', -32600), (b'{"id": {}, "method": "shutdown"}', -32600),
    (b"[" * 1_000_000, -32600), (b"[" + b"0," * 2_000_000 + b"0]", -32600),
    (b'{"id": 1, "method": "no/such"}', -32601),
    (b'{"id": 1, "method": "textDocument/hover"}', -32602),
    (b'{"id": 1, "method": "textDocument/rename", "params": {"textDocument": {"uri": 5}}}', -32602),
    (b'{"id": 1, "method": "textDocument/completion", "params": {"textDocument": {"uri": "file:///x"}}}',
     -32602),
], ids=lambda value: repr(value)[:40])
def test_a_bad_message_gets_an_error(editor, body, code):
    editor.send(body)
    assert editor.answer()["error"]["code"] == code
    assert is_alive(editor)


def test_a_message_past_the_limit_is_refused_and_skipped(editor):
    editor.send(b" " * (128 * 2**20 + 1))
    assert "128 MiB" in editor.answer()["error"]["message"]
    assert is_alive(editor)


@pytest.mark.parametrize("header", [b"Content-Length: -1", b"Content-Length: " + b"9" * 30, b"x" * 100_000],
                         ids=["negative", "overflowing", "long"])
def test_a_bad_header_gets_an_error_and_the_next_is_found(editor, header):
    editor.write(header + b"\r\n\r\n{}")
    assert "Content-Length" in editor.answer()["error"]["message"]
    assert is_alive(editor)


def test_other_headers_and_bare_line_feeds_are_taken(editor):
    body = json.dumps({"id": "a", "method": "shutdown"}).encode()
    editor.write(b"content-length:%d\nContent-Type: application/vscode-jsonrpc\n\n%s" % (len(body), body))
    assert editor.answer() == {"jsonrpc": "2.0", "id": "a", "result": None}


def test_a_bad_notification_is_shown_and_an_unknown_one_ignored(editor):
    editor.tell("$/cancelRequest", id=1)
    editor.send(b'{"jsonrpc": "2.0", "id": 4, "result": null}')
    editor.tell("textDocument/didOpen", textDocument={"uri": editor.uri("a.yaml")})
    assert is_alive(editor) and len(editor.shown) == 1


@pytest.mark.parametrize("line, character", [(-1, -1), (99, 0), (1, 999), (1e30, 1e30)])
def test_a_position_outside_the_text_is_at_its_edge(editor, line, character):
    editor.show(GOOD).cursor = {"line": line, "character": character}
    assert editor.here("definition") == []


@pytest.mark.parametrize("mark, ending", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_positions_count_utf16_whatever_the_file_looks_like(editor, mark, ending):
    lines = ["{scree: 1, description: 😀é, nodes: {größe: 1, b: $grösse,", "  c: \"'😀' + 'x'\", d: $grö¦ße},",
             "outputs: {a: \"'😀😀' == '' or $nothing\"}}"]
    editor.show(mark + ending.join(lines), "a folder/é #1%.yaml", whole=True)
    assert [text_in(editor.text(), each["range"]) for each in editor.problems()] == ["$grösse", "$nothing"]
    assert editor.renamed("size") == {editor.name: editor.text().replace("größe", "size")}


def test_a_change_may_give_ranges(editor):
    text = editor.show("description: 😀 x\nnodes: {a: 1}\noutputs: {b: $c}").text()
    at = text.index("$c")
    changes = [{"range": {"start": position_of(text, at), "end": position_of(text, at + 2)}, "text": "$a"},
               {"range": {"start": position_of(text, 0), "end": position_of(text, 0)}, "text": "# one\r\n"}]
    assert len(editor.problems()) == 1
    editor.tell("textDocument/didChange", textDocument={"uri": editor.uri(), "version": 9},
                contentChanges=changes)
    assert editor.problems() == []


def test_a_document_that_is_no_file_is_served(editor):
    item = {"uri": "untitled:Untitled-1", "version": 1, "text": "scree: 1\noutputs: {a: $b}"}
    editor.tell("textDocument/didOpen", textDocument=item)
    assert is_alive(editor) and "'b'" in editor.published[item["uri"]][0]["message"]


def test_a_plain_client_gets_plain_text_and_a_flat_outline(start):
    editor = start(capabilities={}).show("nodes: {z: {type: rep¦eat, iterations: 1, state: {x: 1}}}\n" + GOOD)
    assert editor.here("hover")["contents"]["kind"] == "plaintext" and "```" not in editor.hover()
    assert [(each["name"], each.get("containerName")) for each in editor.here("documentSymbol")] == [
        ("z", None), ("x", "z"), ("a", None)]
