// Stamps each cell that the student has changed, so that the merge knows which version is the later.
// versions.py says what a stamp means, and merging.py does the merge.

const WRITER = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
export const saveOfThisTab = (lesson) => `.saves/${lesson}/${WRITER}.ipynb`;

export const ours = (notebook) => notebook?.metadata?.mytorch_course ?? {};
export const sourceOf = (cell) => [cell.source].flat().join("");

// The language and the lesson of a lesson's own notebook, and null for any other path.
export function lessonAt(path) {
  const found = /^(en|ko)\/([^/]+)\/\2\.ipynb$/.exec(path);
  return found && { language: found[1], lesson: found[2] };
}
export const pathOf = (language, lesson) => `${language}/${lesson}/${lesson}.ipynb`;

// A CRC-32, as `cell_digest` in notebooks.py.
export function digestOf(key, text) {
  const plain = text.replaceAll("\r", "").replace(/[ \t\n]+$/, "");
  let crc = -1;
  for (const byte of new TextEncoder().encode(`${key} ${plain}`)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

// The digest of each cell whose text is the student's, by its key.
export function typedCells(notebook) {
  const given = new Set(String(ours(notebook).given).split(" "));
  const taken = new Set(notebook.cells.map((cell) => cell.id));
  const typed = {};
  for (const cell of notebook.cells) {
    const { grade_id: label, locked } = cell.metadata?.nbgrader ?? {};
    const key = label && !taken.has(label) ? label : cell.id;
    taken.add(key);
    const digest = digestOf(key, sourceOf(cell));
    if (!locked && sourceOf(cell).trim() && !given.has(digest)) typed[key] = digest;
  }
  return typed;
}

// The digests of the cells that have changed since they were stamped. A deleted one's is empty.
function changes(notebook) {
  const typed = typedCells(notebook);
  const stamps = ours(notebook).work ?? {};
  const digests = Object.keys({ ...typed, ...stamps }).map((key) => [key, typed[key] ?? ""]);
  return digests.filter(([key, digest]) => stamps[key]?.digest !== digest);
}

// Our metadata with new stamps, or null if no cell has changed.
export function stamped(notebook) {
  const changed = changes(notebook);
  if (!changed.length) return null;
  const metadata = ours(notebook);
  const work = { ...metadata.work };
  for (const [key, digest] of changed) {
    // The count must rise even after this tab has been given an older stamp, as by Revert.
    const count = Math.max(Date.now(), (work[key]?.clock[WRITER] ?? 0) + 1);
    const clock = { ...work[key]?.clock, [WRITER]: count };
    work[key] = { ...work[key], digest, clock, at: Date.now(), language: metadata.language };
  }
  return { ...metadata, work };
}

const versionsOf = (stamp) => (stamp ? [stamp, ...(stamp.rivals ?? [])] : []);

// Whether a notebook has all the work of another, or later versions of it.
export function holds(notebook, other) {
  if (!ours(other).given || changes(other).length) return false;
  const hasSeen = (later, { clock }) => Object.keys(clock).every((who) => clock[who] <= later.clock[who]);
  return Object.entries(ours(other).work ?? {}).every(([key, stamp]) =>
    versionsOf(stamp).every((version) => versionsOf(ours(notebook).work?.[key]).some((own) => hasSeen(own, version))),
  );
}

// The cells that have two answers, each as its key and its versions. The one that is shown is first.
export function conflictsIn(notebook) {
  const cellOf = (key) => notebook.cells.find((cell) => [cell.id, cell.metadata?.nbgrader?.grade_id].includes(key));
  return Object.entries(ours(notebook).work ?? {})
    .filter(([key, stamp]) => stamp.rivals?.length && cellOf(key))
    .map(([key, stamp]) => ({ key, versions: [{ ...stamp, cell: cellOf(key) }, ...stamp.rivals] }));
}
