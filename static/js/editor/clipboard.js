// What a spreadsheet copies: tabs part the cells, and one that holds a tab or a line is quoted.

const CELL = /(?:"((?:[^"]|"")*)"(?=[\t\n])|([^\t\n]*))([\t\n])/gy;
const NUMBER = /^[-−+]?[\d.,]+%?$/;

export function readBlock(text) {
  const rows = [[]];
  const lines = text.replace(/\r\n?/g, "\n");
  for (const [, quoted, plain, end] of (lines.endsWith("\n") ? lines : `${lines}\n`).matchAll(CELL)) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** Whether the block starts with a row of words above a row with numbers. */
export function hasNames([first, second = []]) {
  const isNumber = (text) => NUMBER.test(text.trim());
  return first.every((text) => /^\s*\p{L}/u.test(text)) && second.some(isNumber);
}
