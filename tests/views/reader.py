"""Works through a handout as a student would: from its MathML and its printed numbers alone."""

import numpy as np

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


class Elided(Exception):
    """Some rows or columns are not on the page."""


def parse(text):
    return float(text.translate(SUPERSCRIPTS).replace("×10", "e").replace("—", "nan"))


def children(node):
    return node.find_all(recursive=False)


def spelled(nodes):
    texts = ("√" * str(node).count("<msqrt>") + node.get_text() for node in nodes)
    return "".join(texts).replace("(", "").replace(")", "")


def product(a, b):
    return a @ b if a.size > 1 and b.size > 1 and a.shape[1] == len(b) else a * b


class Reader:
    """Every value is a matrix, and a vector is a column."""

    def __init__(self, handout):
        self.known, self.elided, self.checks = {}, set(), []
        self.put_off = {}  # formulas whose values are in the next table
        nodes = handout.select(".formula, table")
        # The closed form adds up x and y before it lists them.
        for table in handout.select("table"):
            self.read_columns(table, lambda heading: len(heading.find_all()) == 1)
        for node in nodes:
            self.read_table(node) if node.name == "table" else self.read_line(node)

    def read_line(self, line):
        sides = [[]]
        for node in (node for piece in line.find_all("math") for node in children(piece)):
            sides.append([]) if node.get_text() == "=" else sides[-1].append(node)
        name, *formulas, value = sides
        if spelled(name) == "y^":
            self.put_off["y^"] = value
            return
        try:
            blocks = [self.literal(block) for block in value]
        except Elided:
            self.elided.add(spelled(name))
            return
        self.record(name, np.hstack(blocks), [name] * (name[0].name == "mrow") + formulas)

    def read_columns(self, table, wanted):
        for place, heading in enumerate(table.select("thead math")):
            if not wanted(heading):
                continue
            name = children(heading)
            if "⋮" in table.tbody.get_text():
                self.elided.add(spelled(name))
                continue
            cells = [[parse(row.find_all("td")[place].text)] for row in table.select("tbody tr")]
            formula = name if name[0].name == "mrow" else self.put_off.pop(spelled(name), None)
            self.record(name, np.array(cells), [formula] if formula else [])

    def read_table(self, table):
        self.read_columns(table, lambda heading: len(heading.find_all()) > 1)
        sums = table.select("tfoot td")
        for heading, cell in zip(table.select("thead math")[-len(sums) :], sums, strict=True):
            name, printed = spelled([heading]), np.array([[parse(cell.text)]])
            if name in self.known:
                self.checks.append(("∑" + name, printed, self.known[name].sum(keepdims=True)))
            self.known["∑" + name] = printed

    def record(self, name, printed, formulas):
        self.known.pop(spelled(name), None)
        for formula in formulas:
            try:
                self.checks.append((spelled(name), printed, self.row(formula)))
            except Elided:
                continue
        self.known[spelled(name)] = printed

    def literal(self, node):
        if table := node.find("mtable"):
            if set("⋮⋯") & set(table.get_text()):
                raise Elided
            return np.array([[self.number(cell) for cell in row] for row in table.find_all("mtr")])
        return np.array([[self.number(node)]])

    def number(self, node):
        mantissa, *power = [each.text for each in node.find_all("mn")] or [node.text]
        return parse(mantissa + ("e" + power[1] if power else ""))

    def row(self, nodes):
        texts = [node.get_text() if node.name in ("mo", "mi") else "" for node in nodes]
        if texts[0] == "(":
            return self.row(nodes[1:-1])
        if texts[0] == "∑":
            return self.row(nodes[1:]).sum(axis=0, keepdims=True)
        if texts[0] == "max":
            first, _, second = children(nodes[1])[1:-1]
            return np.maximum(self.value(first), self.value(second))
        signs = {"+": np.add, "−": np.subtract, "×": np.multiply, "⊙": np.multiply}
        if len(nodes) == 3:
            return signs[texts[1]](self.value(nodes[0]), self.value(nodes[2]))
        return product(*map(self.value, nodes)) if len(nodes) == 2 else self.value(*nodes)

    def value(self, node):
        parts, name = children(node), spelled([node])
        if node.name == "mn" or node.find("mtable", recursive=False):
            return self.literal(node)
        if name in self.elided:
            raise Elided
        if name in self.known or node.name in ("mi", "msub", "mover"):
            return self.known[name]  # a symbol that was never printed fails here
        if node.name == "mfrac":
            return self.value(parts[0]) / self.value(parts[1])
        if node.name == "msqrt":
            return np.sqrt(self.row(parts))
        if node.name == "msup":
            base, power = self.value(parts[0]), parts[1].get_text()
            if power == "−1" and base.size > 1:
                return np.linalg.inv(base)
            return base.T if power == "T" else base ** parse(power)
        return self.row(parts)
