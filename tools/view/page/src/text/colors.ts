// Colors for a graph's text: YAML's own, and those of the names, types and expressions in it.
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import type { Extension, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

type SyntaxNode = ReturnType<typeof syntaxTree>["topNode"];

const ofYaml = HighlightStyle.define([
  { tag: tags.propertyName, class: "code-key" },
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.labelName, class: "code-call" },
  { tag: [tags.punctuation, tags.meta], class: "code-punctuation" },
]);

/** The keys under which an author gives names. */
const sections = new Set(["inputs", "nodes", "state", "next", "outputs"]);
const words =
  /(?<link>\$\w+)|(?<call>\b[a-z_]\w*(?=\())|(?<number>(?<![\w.])(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\b|\b(true|false)\b)/gi;

function pairAround(node: SyntaxNode | null): SyntaxNode | null {
  let pair = node?.parent ?? null;
  while (pair && pair.name !== "Pair") pair = pair.parent;
  return pair;
}

function ofGraph({ state, viewport }: EditorView): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  const color = (kind: string, from: number, to: number) => {
    if (from < to) ranges.push(Decoration.mark({ class: `code-${kind}` }).range(from, to));
  };
  const keyOf = (pair: SyntaxNode | null) => {
    const key = pair?.getChild("Key");
    return key ? state.sliceDoc(key.from, key.to) : "";
  };
  syntaxTree(state).iterate({
    ...viewport,
    enter({ name, node, from, to }) {
      if (name === "Key") {
        if (sections.has(keyOf(pairAround(node.parent)))) color("name", from, to);
        return false;
      }
      if (!["Literal", "QuotedLiteral", "BlockLiteralContent"].includes(name)) return true;
      const key = keyOf(pairAround(node));
      if (key === "description" || key === "type") {
        color(key, from, to);
        return false;
      }
      for (const { 0: word, index, groups } of state.sliceDoc(from, to).matchAll(words))
        color(
          groups?.link ? "link" : groups?.call ? "call" : "number",
          from + index,
          from + index + word.length,
        );
      return false;
    },
  });
  return Decoration.set(ranges, true);
}

export const colors: Extension = [yaml(), syntaxHighlighting(ofYaml), EditorView.decorations.of(ofGraph)];
