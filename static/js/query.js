// Edits to a query. Changes are by name: null removes one, and a function is given its values.

/** Each row's number, with ranges such as 15-17 spelled out. */
export function rowsIn(values) {
  return [...values.join().matchAll(/(\d+)(?: ?[-–] ?(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: last - first + 1 }, (_, step) => String(+first + step)),
  );
}

/** The way back, so that a long range stays short. */
export function rowList(rows) {
  const runs = [];
  for (const row of rows.map(Number).sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === row - 1) runs.at(-1).push(row);
    else runs.push([row]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run)).join();
}

export function changed(query, changes) {
  const next = new URLSearchParams(query);
  for (const [name, change] of Object.entries(changes)) {
    const values = typeof change === "function" ? change(query.getAll(name)) : change;
    next.delete(name);
    for (const value of [values ?? []].flat()) next.append(name, value);
  }
  return next;
}

export function differingNames(one, other) {
  const names = new Set([...one.keys(), ...other.keys()]);
  return [...names].filter((name) => JSON.stringify(one.getAll(name)) !== JSON.stringify(other.getAll(name)));
}

/** The items of `now`, with those added and removed that were between `before` and `after`. */
function merged(now, before, after) {
  const [old, wanted] = [new Set(before), new Set(after)];
  const kept = now.filter((item) => wanted.has(item) || !old.has(item));
  return [...new Set([...kept, ...after.filter((item) => !old.has(item))])];
}

/** The changes that turn one query into another. Rows, overlays and models come and go one by one. */
export function difference(before, after, names = differingNames(before, after)) {
  const change = (name) => {
    const [old, wanted] = [before.getAll(name), after.getAll(name)];
    if (name === "exclude") return (now) => rowList(merged(rowsIn(now), rowsIn(old), rowsIn(wanted)));
    return ["also", "versus"].includes(name) ? (now) => merged(now, old, wanted) : wanted;
  };
  return Object.fromEntries(names.map((name) => [name, change(name)]));
}
