// The cards of a relation: its links, and its patterns. It runs after dom.js.

function isOfARelation(card) {
  return card?.kind === "link" || card?.kind === "link-pattern";
}

// Those that a card can be accepted under, in the order of their keys.
function relationsFor(card, relations) {
  const { ends } = relations.find((relation) => relation.name === card.label);
  return relations.filter((relation) => relation.ends === ends);
}

// The letter tells the ends apart, as it does in patterns.
function endMark(text, end, className, ...after) {
  const mark = el("mark", className, text, ...after);
  mark.dataset.end = end;
  return mark;
}

function linkSentence({ pieces, status }) {
  return el("p", "", ...pieces.map(([text, end]) => (end === null ? text : endMark(text, end, `status ${status}`))));
}

function linkCardParts(card, verdict, colour, labelColours) {
  const [{ pieces }] = card.sentences;
  const question = card.signature.length === 1 ? "Does the marked span have this role here?" : "Does this sentence say so, from X to Y?";
  const header = el(
    "header", "",
    el("span", "muted", question),
    el("span", "verdict", verdict),
    el("h3", "", tinted(el("span", "label", `${card.label}:`), colour), " ", el("span", "exact", card.text), "?"),
  );
  const words = pieces.map(([text, end]) => {
    if (end === null) return text;
    const label = card.signature[end === "Y" ? 1 : 0];
    return tinted(endMark(text, end, "span", el("small", "", label)), labelColours.get(label));
  });
  const patterns = card.patterns.map(([text]) => el("code", "chip", text));
  const matched = patterns.length ? el("div", "chips", ...patterns) : el("span", "muted", "no accepted pattern");
  return [header, el("div", "words link", ...words), el("div", "group", el("b", "", "Matched by"), matched)];
}

// Corrections to the text of a relation's patterns. Each is kept in the browser's storage until it is sent.
class PatternEdits {
  constructor(project, onChange) {
    this.prefix = `patternlearn.draft.${project}.`;
    this.onChange = onChange;
    this.typingIn = null; // the id of the card whose field is open
  }

  of(card) {
    return (card?.kind === "link-pattern" && localStorage.getItem(this.prefix + card.id)) || undefined;
  }

  discard(card) {
    localStorage.removeItem(this.prefix + card.id);
  }

  field(card) {
    const input = el("input", "pattern");
    input.value = this.of(card) ?? card.text;
    input.spellcheck = false;
    input.setAttribute("aria-label", "The pattern's text");
    input.oninput = () => {
      const text = input.value.trim();
      if (text && text !== card.text) localStorage.setItem(this.prefix + card.id, text);
      else this.discard(card);
    };
    input.onkeydown = (event) => {
      event.stopPropagation(); // Streamlit cannot see this field, and would take R and C for its own keys
      if (event.key !== "Enter" && event.key !== "Escape") return;
      if (event.key === "Escape") this.discard(card);
      this.typingIn = null;
      this.onChange();
    };
    return [input, el("p", "muted", "Enter shows what it finds, and Escape goes back to the pattern that was proposed.")];
  }
}

// Why a corrected pattern cannot be accepted, and where.
function problemParts({ text, problem, position }) {
  const caret = Number.isInteger(position) && el("pre", "caret", `${text}\n${" ".repeat(position)}^`);
  return [caret, el("p", "notice error", problem), el("p", "muted", "E edits it again, and Z takes your change back.")].filter(Boolean);
}
