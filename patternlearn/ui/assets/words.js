// Text to click or drag over. Each token carries offsets that Python gave it, since JavaScript counts an emoji as two.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".words");
  const tokens = [];
  const parts = [];
  const marks = [];
  let mark = null;
  data.tokens.forEach(([gap, text, start, end, spanNumber], index) => {
    const span = data.spans[spanNumber];
    const isChosen = data.chosen.some(([from, to]) => start >= from && end <= to);
    const token = el("span", isChosen ? "token chosen" : "token", text);
    token.dataset.index = index;
    tokens.push({ start, end, span });
    if (span && mark?.span === span) mark.node.lastChild.before(gap, token);
    else if (span) {
      mark = { span, node: tinted(el("mark", "span", token, el("small", "", span.label)), span.colour) };
      mark.node.title = span.title;
      mark.node.dataset.index = index;
      marks[spanNumber] = mark.node;
      parts.push(gap, mark.node);
    } else parts.push(gap, token);
  });
  root.replaceChildren(...parts);
  drawLinks(root, data.links, marks, (link) => setTriggerValue("link", link));

  // A drag may begin and end in a space. It then takes the words that the pointer has crossed.
  const at = (event) => event.target.closest(".token")?.dataset.index;
  let isDragging = false;
  let first, last;
  root.onmousedown = (event) => {
    isDragging = true;
    first = last = at(event) ?? event.target.closest("mark")?.dataset.index;
    window.addEventListener("mouseup", finish, { once: true });
  };
  root.onmouseover = (event) => {
    if (!isDragging) return;
    last = at(event) ?? last;
    first ??= last;
  };
  function finish() {
    isDragging = false;
    if (first === undefined) return;
    const [a, b] = [Number(first), Number(last)].sort((x, y) => x - y).map((index) => tokens[index]);
    const whole = a === b && a.span;
    setTriggerValue("picked", whole ? [whole.start, whole.end] : [a.start, b.end]);
  }
}
