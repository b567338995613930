// Text that is not on the disk, kept in the browser. Each page has its own drafts, and holds a lock for as
// long as it lives, so that another page takes them over only once it is gone.

export interface Draft {
  text: string;
  /** What the disk held when the edits began. */
  base: string;
  /** The text of a save that got no answer, and may have been written. */
  sent: string | null;
}

const prefix = "scree-draft ";
const page = crypto.randomUUID();
void navigator.locks.request(page, () => new Promise(() => {}));

const keyOf = (owner: string, path: string) => `${prefix}${owner} ${path}`;

/** Null removes it. False if the browser's storage is full or turned off. */
export function keepDraft(path: string, draft: Draft | null): boolean {
  try {
    if (draft) localStorage.setItem(keyOf(page, path), JSON.stringify(draft));
    else localStorage.removeItem(keyOf(page, path));
    return true;
  } catch {
    return false;
  }
}

/** Hands over each draft of the file once the page that wrote it is closed. */
export function adoptDrafts(path: string, adopt: (draft: Draft) => void): void {
  let keys: string[];
  try {
    keys = Object.keys(localStorage);
  } catch {
    return;
  }
  for (const key of keys) {
    const owner = key.slice(prefix.length, prefix.length + page.length);
    if (key !== keyOf(owner, path) || owner === page) continue;
    void navigator.locks.request(owner, () => {
      const stored = localStorage.getItem(key);
      if (stored === null) return;
      adopt(JSON.parse(stored) as Draft);
      localStorage.removeItem(key);
    });
  }
}
