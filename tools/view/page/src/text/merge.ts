// Differences between texts, and the merging of two edits to one text.
import { diff3Merge, diffIndices } from "node-diff3";

/** The lines around the two sides of a conflict. */
export const markers = { open: "<<<<<<< typed here", middle: "=======", close: ">>>>>>> on the disk" };

export interface Change {
  from: number;
  to: number;
  insert: string;
}

/** A number is one word, so that two edits to it never give a third number. */
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_.]+|[^]/gu) ?? [];
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function changesOfParts(before: string[], after: string[], start: number): Change[] {
  const offsets = [start];
  for (const part of before) offsets.push(offsets[offsets.length - 1] + part.length);
  return diffIndices(before, after).map(({ buffer1: [first, count], buffer2Content }) => ({
    from: offsets[first],
    to: offsets[first + count],
    insert: buffer2Content.join(""),
  }));
}

/** The changes are small, so that the cursor and the marks around them stay where they are. */
export function changesBetween(before: string, after: string): Change[] {
  const longestByWords = 4000;
  return changesOfParts(linesOf(before), linesOf(after), 0).flatMap((change) =>
    change.to - change.from + change.insert.length > longestByWords
      ? change
      : changesOfParts(wordsOf(before.slice(change.from, change.to)), wordsOf(change.insert), change.from),
  );
}

/** Lines of the common text, and what one side has in their place. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
  isMine: boolean;
}

function hunksOf(base: string[], side: string[], isMine: boolean): Hunk[] {
  return diffIndices(base, side).map(({ buffer1: [start, count], buffer2Content }) => ({
    start,
    end: start + count,
    lines: buffer2Content,
    isMine,
  }));
}

/** Lines that both sides changed. Null unless they changed different words. */
function mergeWords(mine: string[], base: string[], theirs: string[]): string[] | null {
  if (mine.length === theirs.length && mine.every((line, i) => line === theirs[i])) return mine;
  if (mine.length !== base.length || theirs.length !== base.length) return null;
  const lines = base.map((line, i) => diff3Merge(wordsOf(mine[i]), wordsOf(line), wordsOf(theirs[i])));
  if (lines.flat().some((region) => region.conflict)) return null;
  return lines.map((regions) => regions.flatMap((region) => region.ok).join(""));
}

/**
 * Where the edits clash, the result holds both between `markers`. Unlike in diff3, edits to neighboring
 * lines do not clash: in a graph, such lines are most often different nodes or sockets.
 */
export function merge(mine: string, base: string, theirs: string): string {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const common = base.split("\n");
  const hunks = [...hunksOf(common, mine.split("\n"), true), ...hunksOf(common, theirs.split("\n"), false)];
  hunks.sort((a, b) => a.start - b.start || a.end - b.end);

  const overlaps: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of hunks) {
    const last = overlaps.at(-1);
    // The second case is two insertions at one place.
    if (last && (hunk.start < last.end || hunk.end === last.start)) {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    } else {
      overlaps.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
    }
  }

  const parts: string[][] = [];
  let done = 0;
  for (const { start, end, hunks } of overlaps) {
    const [my, their] = [true, false].map((isMine) => {
      let at = start;
      const own = hunks.filter((hunk) => hunk.isMine === isMine);
      const lines = own.flatMap((hunk) => {
        const kept = common.slice(at, hunk.start);
        at = hunk.end;
        return kept.concat(hunk.lines);
      });
      return lines.concat(common.slice(at, end));
    });
    const merged = hunks.length === 1 ? hunks[0].lines : mergeWords(my, common.slice(start, end), their);
    parts.push(
      common.slice(done, start),
      merged ?? [markers.open, ...my, markers.middle, ...their, markers.close],
    );
    done = end;
  }
  return [...parts, common.slice(done)].flat().join("\n");
}
