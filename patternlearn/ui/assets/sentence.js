// Correcting a sentence's spans. It runs after dom.js. A span is {first, last, label}, by the numbers of its tokens.

const EDITING_KEYS = {
  arrowleft: (editor, shift) => (shift ? editor.moveEdge("last", -1) : editor.step(-1)),
  arrowright: (editor, shift) => (shift ? editor.moveEdge("last", 1) : editor.step(1)),
  q: (editor) => editor.moveEdge("first", -1),
  w: (editor) => editor.moveEdge("first", 1),
  n: (editor) => editor.nextSpan(),
  d: (editor) => editor.remove(editor.chosenSpan()),
  delete: (editor) => editor.remove(editor.chosenSpan()),
};

class SentenceEditor {
  // `spans` have offsets. Edits are kept in the browser's storage under `draftKey` until they are sent.
  constructor(card, spans, labels, draftKey, onChange) {
    Object.assign(this, { card, labels, draftKey, onChange });
    const draft = JSON.parse(localStorage.getItem(draftKey));
    const isUsable = draft?.every((span) => labels.has(span.label));
    this.spans = this.onTokens(isUsable ? draft : spans);
    this.earlier = isUsable ? [this.onTokens(spans)] : [];
    this.label = labels.keys().next().value; // what a drag gives
    this.choose(this.spans[0]?.first ?? 0);
  }

  onTokens(spans) {
    const { tokens } = this.card;
    return spans.map(({ start, end, label }) => ({
      first: tokens.findIndex((token) => token.end > start),
      last: tokens.findLastIndex((token) => token.start < end),
      label,
    }));
  }

  answer() {
    const { tokens } = this.card;
    return this.spans.map(({ first, last, label }) => ({ start: tokens[first].start, end: tokens[last].end, label }));
  }

  isCorrected() {
    return JSON.stringify(this.spans) !== JSON.stringify(this.onTokens(this.card.spans));
  }

  sent() {
    this.earlier = [];
    localStorage.removeItem(this.draftKey);
  }

  spanAt(token) {
    return this.spans.find((span) => span.first <= token && token <= span.last);
  }

  chosenSpan() {
    return this.spans.find((span) => span.first === this.chosen.first && span.last === this.chosen.last);
  }

  // A word, or the whole span that holds it.
  choose(token) {
    const { first, last } = this.spanAt(token) ?? { first: token, last: token };
    this.chosen = { first, last };
  }

  step(by) {
    const token = by < 0 ? this.chosen.first - 1 : this.chosen.last + 1;
    if (this.card.tokens[token]) this.choose(token);
  }

  nextSpan() {
    const span = this.spans.find((each) => each.first > this.chosen.first) ?? this.spans[0];
    if (span) this.choose(span.first);
  }

  moveEdge(edge, by) {
    const span = this.chosenSpan();
    const moved = { ...this.chosen, [edge]: this.chosen[edge] + by };
    if (moved.first > moved.last || !this.card.tokens[moved[edge]]) return;
    this.chosen = moved;
    if (span) this.give(span.label, span);
  }

  // The chosen words become a span, in place of `old` and of any that they overlap.
  give(label, old) {
    const { first, last } = this.chosen;
    const others = this.spans.filter((span) => span !== old && (span.last < first || last < span.first));
    this.label = label;
    this.change([...others, { first, last, label }].sort((a, b) => a.first - b.first));
  }

  remove(span) {
    if (span) this.change(this.spans.filter((each) => each !== span));
  }

  change(spans) {
    this.earlier.push(this.spans);
    this.spans = spans;
    localStorage.setItem(this.draftKey, JSON.stringify(this.answer()));
  }

  undo() {
    this.spans = this.earlier.pop();
    this.choose(this.chosen.first);
    if (this.earlier.length) localStorage.setItem(this.draftKey, JSON.stringify(this.answer()));
    else localStorage.removeItem(this.draftKey);
  }

  // A drag from a span's first or last word moves that edge. Any other makes a span of the words that it crosses.
  drag(from, to) {
    const span = this.spanAt(from);
    const isEdge = span && (from === span.first || from === span.last);
    const stays = isEdge ? (from === span.first ? span.last : span.first) : from;
    this.chosen = { first: Math.min(stays, to), last: Math.max(stays, to) };
    this.give(span?.label ?? this.label, isEdge ? span : undefined);
  }

  parts() {
    const text = el("div", "words", ...this.words());
    let from, to;
    const at = (event) => Number(event.target.closest(".token")?.dataset.index ?? NaN);
    const finish = () => {
      if (from === to) this.choose(from);
      else this.drag(from, to);
      from = undefined;
      this.onChange();
    };
    text.onmousedown = (event) => {
      if (Number.isNaN(at(event))) return;
      from = to = at(event);
      window.addEventListener("mouseup", finish, { once: true });
    };
    text.onmouseover = (event) => {
      if (from !== undefined && !Number.isNaN(at(event))) to = at(event);
    };
    const labels = [...this.labels].map(([name, colour]) => tinted(this.button(name, "label", () => this.give(name)), colour));
    return [text, el("div", "group", el("b", "", "Label it"), el("div", "labels", ...labels))];
  }

  words() {
    const parts = [];
    let mark;
    this.card.tokens.forEach(({ gap, text }, index) => {
      const isChosen = this.chosen.first <= index && index <= this.chosen.last;
      const token = el("span", isChosen ? "token chosen" : "token", text);
      const span = this.spanAt(index);
      token.dataset.index = index;
      if (!span) parts.push(gap, token);
      else if (index === span.first) parts.push(gap, (mark = tinted(el("mark", "span", token), this.labels.get(span.label))));
      else mark.append(gap, token);
      if (index === span?.last) {
        const remove = this.button("✕", "remove", () => this.remove(span));
        remove.setAttribute("aria-label", `Remove ${mark.textContent}`);
        mark.append(el("small", "", span.label), remove);
      }
    });
    return parts;
  }

  button(text, className, act) {
    const button = el("button", className, text);
    button.onclick = () => {
      act();
      this.onChange();
    };
    return button;
  }
}
