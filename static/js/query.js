// Edits to a query. Changes are by name: null removes one, and a function is given its values.

export const rowsIn = (values) => values.join().match(/\d+/g) ?? [];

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

/** The changes that turn one query into another. Rows and overlays come and go one by one. */
export function difference(before, after, names = differingNames(before, after)) {
  const change = (name) => {
    const [old, wanted] = [before.getAll(name), after.getAll(name)];
    if (name === "exclude") return (now) => merged(rowsIn(now), rowsIn(old), rowsIn(wanted)).join();
    return name === "also" ? (now) => merged(now, old, wanted) : wanted;
  };
  return Object.fromEntries(names.map((name) => [name, change(name)]));
}
