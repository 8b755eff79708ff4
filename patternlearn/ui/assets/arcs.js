// Links as arcs above the text. Each runs from its first end to an arrowhead on its second, and bears its relation's name.
const LANE = 19;
const LEG_OFFSET = 6;
const ARROWHEAD = 4;
const CLEARANCE = 8;

function linkButton(link, className, text, onPick) {
  const button = el("button", link.isChosen ? `${className} chosen` : className, text);
  button.type = "button";
  button.title = link.title;
  button.setAttribute("aria-label", link.title);
  button.onmousedown = (event) => event.stopPropagation();
  button.onclick = () => onPick(link.identity);
  return button;
}

// `marks` has the node of each span, by its number.
function drawLinks(root, links, marks, onPick) {
  root.widthWatcher?.disconnect();
  for (const role of links.filter((link) => link.spans.length === 1)) {
    endingOf(marks[role.spans[0]]).append(linkButton(role, "role", role.relation, onPick));
  }
  const pairs = links.filter((link) => link.spans.length === 2);
  if (!pairs.length) return;
  const layer = el("div", "arcs");
  root.append(layer);
  let width = null;
  const draw = () => {
    width = root.clientWidth;
    drawArcs(root, layer, pairs, marks, onPick);
  };
  draw();
  // The words move when the width or the font changes. The height is ours to change, so it must not count.
  root.widthWatcher = new ResizeObserver(() => root.clientWidth !== width && requestAnimationFrame(draw));
  root.widthWatcher.observe(root);
  document.fonts.ready.then(() => layer.isConnected && draw());
}

// A span's last word, its label and its roles, which stay on one line.
function endingOf(mark) {
  if (!mark.querySelector(".ending")) mark.append(el("span", "ending", ...[...mark.childNodes].slice(-2)));
  return mark.lastChild;
}

function drawArcs(root, layer, links, marks, onPick) {
  layer.replaceChildren();
  root.querySelectorAll(".headroom").forEach((node) => node.remove());
  const arcs = links.flatMap((link) => arcsOf(link, marks, root));
  for (const arc of arcs) {
    arc.button = linkButton(arc.link, "relation", arc.text, onPick);
    arc.node = el("div", "arc", arc.button);
    layer.append(arc.node);
  }
  for (const arc of arcs) placeLabel(arc, root.clientWidth);
  chooseLanes(arcs);
  for (const arc of arcs) makeHeadroom(arc);
  for (const arc of arcs) drawArc(arc, root);
}

// Where a span begins, if it wraps.
function boxOf(mark, root) {
  const [box, origin] = [mark.getClientRects()[0] ?? new DOMRect(), root.getBoundingClientRect()];
  return { middle: box.left + box.width / 2 - origin.left, top: box.top - origin.top };
}

// A link whose ends are on different lines gets a stub at each, which names the other end. No line crosses the text.
function arcsOf(link, marks, root) {
  const [from, to] = link.spans.map((number) => marks[number]);
  const [fromBox, toBox] = [boxOf(from, root), boxOf(to, root)];
  const isForwards = link.spans[0] < link.spans[1];
  const offset = isForwards ? LEG_OFFSET : -LEG_OFFSET;
  const tail = { x: fromBox.middle + offset, isHead: false };
  const head = { x: toBox.middle - offset, isHead: true };
  if (Math.abs(fromBox.top - toBox.top) < LANE / 2) {
    const text = isForwards ? `${link.relation} →` : `← ${link.relation}`;
    return [{ link, text, mark: from, line: fromBox.top, legs: [tail, head] }];
  }
  return [
    { link, text: `${link.relation} → ${link.words[1]}`, mark: from, line: fromBox.top, legs: [tail] },
    { link, text: `${link.words[0]} → ${link.relation}`, mark: to, line: toBox.top, legs: [head] },
  ];
}

function placeLabel(arc, width) {
  const xs = arc.legs.map((leg) => leg.x);
  const [left, right, size] = [Math.min(...xs), Math.max(...xs), arc.button.offsetWidth];
  arc.labelLeft = Math.max(Math.min((left + right - size) / 2, width - size), 0);
  arc.left = Math.min(left, arc.labelLeft);
  arc.right = Math.max(right, arc.labelLeft + size);
}

// The short arcs take the low lanes, so that the long ones pass over them.
function chooseLanes(arcs) {
  const placed = [];
  for (const arc of [...arcs].sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const inTheWay = placed.filter(
      (other) => Math.abs(other.line - arc.line) < LANE / 2 && other.left < arc.right + CLEARANCE && arc.left < other.right + CLEARANCE,
    );
    arc.lane = 1;
    while (inTheWay.some((other) => other.lane === arc.lane)) arc.lane += 1;
    placed.push(arc);
  }
}

// An empty raised element makes just its own line taller, and moves no word to another.
function makeHeadroom(arc) {
  const room = el("span", "headroom");
  room.style.verticalAlign = `${arc.lane * LANE + CLEARANCE}px`;
  arc.mark.querySelector(".token").prepend(room);
}

function drawArc(arc, root) {
  const bottom = boxOf(arc.mark, root).top;
  const level = bottom - arc.lane * LANE;
  const steps = arc.legs.map((leg) => `M ${leg.x} ${level} V ${bottom}`);
  steps.push(`M ${arc.legs[0].x} ${level} H ${arc.legs.at(-1).x}`);
  for (const { x } of arc.legs.filter((leg) => leg.isHead)) {
    steps.push(`M ${x - ARROWHEAD} ${bottom - ARROWHEAD} L ${x} ${bottom} L ${x + ARROWHEAD} ${bottom - ARROWHEAD}`);
  }
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  path.setAttribute("d", steps.join(" "));
  svg.append(path);
  arc.node.prepend(svg);
  Object.assign(arc.button.style, { left: `${arc.labelLeft}px`, top: `${level}px` });
}
