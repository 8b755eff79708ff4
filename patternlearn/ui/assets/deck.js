// The review deck. It runs after dom.js, outbox.js, sentence.js and links.js.

const SIGNS = { positive: "+", negative: "−", unlabelled: "?" };
const VERDICTS = { accept: "✓ Accepted", reject: "✕ Rejected", "wrong-boundary": "↔ Wrong boundary", relabel: "→ Under another label", corrected: "✓ Corrected" };
const KEYS = {
  a: "accept", x: "reject", b: "boundary", z: "undo", backspace: "undo", y: "redo",
  " ": "skip", arrowdown: "skip", arrowup: "back", enter: "advance", m: "more", e: "edit",
  arrowleft: "wider-left", arrowright: "wider-right",
};

const SENTENCE_VERDICTS = { accept: "✓ Confirmed", corrected: "✓ Corrected", reject: "✕ Set aside" };
const SENTENCE_HINT = "← → pick · N next span · Shift ← → move its end · Q W move its start · D remove";

// A pattern goes by its commonest wording. The card shows the exact form too.
function brief(card) {
  return card.wording || card.text;
}

// What the list shows beside a card.
function figure(card) {
  if (card.kind === "sentence") return card.isCheck ? "random" : "";
  return card.score.toFixed(2);
}

function spanSentence([before, span, after, status]) {
  return el("p", "", before, el("mark", `status ${status}`, span), after);
}

// Where a decision leaves its card.
function given(act) {
  return act.text || act.label || act.isCorrected ? "corrected" : act.verdict;
}

// From the link, menu or button that was used last, which would otherwise get Enter or the letters.
function takeKeys() {
  if (!document.querySelector("[role=dialog]")) document.activeElement?.blur();
}

class Deck {
  constructor(root, project) {
    this.root = root;
    this.outbox = new Outbox(project);
    this.done = []; // this tab's acts, for undo
    this.undone = []; // those of them that were undone, for redo
    this.cursor = null;
    this.trim = [0, 0]; // tokens added before and after the term on screen
    this.editors = new Map(); // by the id of a sentence's card
    this.edits = new PatternEdits(project, () => this.draw());
    this.problem = "";
    this.onKey = (event) => this.key(event);
    // A menu keeps the focus after a choice, even of what was chosen already.
    this.onClick = (event) => event.target.closest?.("[role=option]") && setTimeout(takeKeys);
    document.addEventListener("keydown", this.onKey);
    document.addEventListener("click", this.onClick, true);
    this.timer = setInterval(() => this.tick(), 50);
    for (const button of root.querySelectorAll("[data-act]")) {
      button.onclick = (event) => {
        if (event.detail) button.blur(); // or Enter and Space would press it again
        this.act(button.dataset.act);
      };
    }
  }

  close() {
    document.removeEventListener("keydown", this.onKey);
    document.removeEventListener("click", this.onClick, true);
    clearInterval(this.timer);
    document.body.removeAttribute("data-panel-is-behind");
  }

  update(component) {
    const before = this.data;
    this.component = component;
    const data = (this.data = component.data);
    this.problem = this.outbox.settle(data.receipts) || this.problem;
    if (before?.page !== data.page) {
      takeKeys();
      this.editors.clear();
      this.drawList();
      this.cursor = this.nextUndecided(-1);
    } else {
      this.forgetChangedAnswers(before.answers);
    }
    if (before?.page === data.page && !this.done.length) {
      // An undo that this tab has no record of shows up as a verdict that is gone.
      this.cursor = Object.keys(before.verdicts).find((id) => !data.verdicts[id]) ?? this.cursor;
    }
    this.draw();
    this.outbox.send(this.component);
  }

  // A sentence whose stored answer has changed shows that answer, unless it is being corrected again.
  forgetChangedAnswers(before) {
    for (const [id, spans] of Object.entries(this.data.answers)) {
      const hasChanged = JSON.stringify(spans) !== JSON.stringify(before[id]);
      if (hasChanged && !this.editors.get(id)?.earlier.length) this.editors.delete(id);
    }
  }

  // The stored verdicts, with the unsaved acts on top.
  verdicts() {
    const verdicts = { ...this.data.verdicts };
    for (const act of this.outbox.acts()) {
      if (act.type === "decide") verdicts[act.id] = given(act);
      if (act.type === "undo" && act.id) verdicts[act.id] = act.before;
      if (act.type === "redo" && act.id) verdicts[act.id] = act.after;
    }
    return verdicts;
  }

  nextUndecided(index) {
    const verdicts = this.verdicts();
    return this.data.cards.slice(index + 1).find((card) => !verdicts[card.id])?.id ?? null;
  }

  key(event) {
    const target = event.composedPath()[0];
    const name = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !name.startsWith("arrow"))) return;
    if (target.matches?.("input, textarea, select, [contenteditable], [role=option], [role=listbox]")) return;
    if (target.matches?.("button, a, summary") && (name === "enter" || name === " ")) return;
    if (document.querySelector("[role=dialog]")) return;
    const label = /^[1-9]$/.test(name) && this.numbered()[name - 1];
    const editor = this.editor();
    const edit = editor && (label ? () => editor.give(label) : EDITING_KEYS[name]);
    if (!KEYS[name] && !label && !edit) return;
    event.preventDefault();
    takeKeys();
    if (edit) {
      edit(editor, event.shiftKey);
      this.draw();
    } else this.act(label ? "accept" : KEYS[name], label || undefined, event.shiftKey);
  }

  current() {
    return this.data.cards.find((card) => card.id === this.cursor);
  }

  // The labels or relations that the number keys stand for.
  numbered() {
    const card = this.current();
    if (isOfARelation(card)) return relationsFor(card, this.data.relations).map(({ name }) => name);
    return isOfARelation(this.data) ? [] : this.data.labels.map(([name]) => name);
  }

  // Of the sentence on screen. It starts from the last answer, if there is one.
  editor() {
    const card = this.current();
    if (card?.kind !== "sentence" || this.isAdvancing()) return undefined;
    if (!this.editors.has(card.id)) {
      const unsaved = this.outbox.acts().findLast((act) => act.id === card.id && act.spans);
      const spans = unsaved?.spans ?? this.data.answers[card.id] ?? card.spans;
      const draftKey = `patternlearn.draft.${this.data.project}.${card.id}`;
      this.editors.set(card.id, new SentenceEditor(card, spans, new Map(this.data.labels), draftKey, () => this.draw()));
    }
    return this.editors.get(card.id);
  }

  // The term on screen, with its edges as the arrow keys have moved them.
  trimmed(card) {
    if (!card.around || this.trimmedCard !== card.id || !this.trim.some(Boolean)) return undefined;
    const { tokens, start, end } = card.around;
    return tokens.slice(start - this.trim[0], end + this.trim[1]).join("").trim();
  }

  moveEdge(card, side, change) {
    if (!card?.around) return;
    const trim = this.trimmedCard === card.id ? [...this.trim] : [0, 0];
    trim[side] += change;
    const [start, end] = [card.around.start - trim[0], card.around.end + trim[1]];
    if (start >= 0 && start < end && end <= card.around.tokens.length) [this.trim, this.trimmedCard] = [trim, card.id];
  }

  decideTerm(card, text, verdict) {
    this.record({ type: "term", card: card.id, label: card.label, text, verdict, about: `your answer on “${text}”` });
    this.outbox.send(this.component);
  }

  act(name, label, shift) {
    const { cards } = this.data;
    const index = cards.findIndex((card) => card.id === this.cursor);
    const card = cards[index];
    this.problem = "";
    const editor = this.editor();
    this.edits.typingIn = null;
    if (name === "undo" && editor?.earlier.length) editor.undo();
    else if (name === "undo" && this.edits.of(card)) this.edits.discard(card);
    else if (name === "undo") this.undo();
    else if (name === "redo") this.redo();
    else if (this.isAdvancing()) return;
    else if (name === "advance" && this.data.later) this.component.setTriggerValue("turn", true);
    else if (name === "advance") this.data.next && this.record({ type: "advance", step: this.data.step, ...this.data.choice, about: "going on to this step" });
    else if (name === "more") editor || card?.kind === "link" || this.component.setStateValue("more", this.cursor);
    else if (name === "edit") this.edits.typingIn = card?.kind === "link-pattern" ? card.id : null;
    else if (name === "accept" && this.asEdited(card)?.problem) this.problem = "Correct the pattern first.";
    // With Shift, an arrow pulls the edge on its own side inwards.
    else if (name.startsWith("wider")) this.moveEdge(card, Number(name === "wider-right"), shift ? -1 : 1);
    else if (name === "skip") this.cursor = card ? (cards[index + 1]?.id ?? null) : null;
    else if (name === "back") this.cursor = cards.at(card ? Math.max(index - 1, 0) : -1)?.id ?? null;
    else if (card && (name !== "boundary" || card.kind === "term")) {
      const verdict = name === "boundary" ? "wrong-boundary" : name;
      this.record({
        type: "decide", id: card.id, verdict,
        label: label === card.label ? undefined : label,
        about: editor ? "your answer on a sentence" : `your answer on “${brief(card)}”`,
        text: verdict === "accept" ? (this.edits.of(card) ?? this.trimmed(card)) : undefined,
        before: this.verdicts()[card.id],
        ...(editor && verdict === "accept" && { spans: editor.answer(), isCorrected: editor.isCorrected() }),
      });
      editor?.sent();
      if (this.edits.of(card)) this.edits.discard(card);
      this.cursor = this.nextUndecided(index);
    }
    this.draw();
    this.outbox.send(this.component);
  }

  // A pattern's card with its corrected text, and with the evidence for that once the server has sent it.
  asEdited(card) {
    const text = this.edits.of(card);
    if (!text) return card;
    const { id, kind, label } = card;
    return card.edited?.text === text ? { id, kind, label, ...card.edited } : { id, kind, label, text, isAwaited: true };
  }

  // The server scores the correction on screen, and forgets one that was taken back.
  askAboutEdit() {
    const card = this.current();
    const text = this.edits.of(card);
    if (!card || this.edits.typingIn === card.id || text === card.edited?.text) return;
    if (this.asked?.text === text && Date.now() - this.asked?.at < RESEND_MS) return;
    this.asked = { text, at: Date.now() };
    this.component.setStateValue("edit", text ? { id: card.id, text } : null);
  }

  record(act) {
    this.done.push({ ...act, action: this.outbox.add(act) });
    this.undone = [];
  }

  undo() {
    const last = this.done.pop();
    if (!last && !this.data.undoable) return;
    this.undone.push(last);
    this.outbox.add({ type: "undo", target: last?.action, id: last?.id, before: last?.before });
    if (this.data.cards.some((card) => card.id === last?.id)) this.cursor = last.id;
  }

  redo() {
    if (!this.undone.length && !this.data.redoable) return;
    const act = this.undone.pop();
    this.outbox.add({ type: "redo", id: act?.id, after: act && given(act) });
    if (act) this.done.push(act);
    const index = this.data.cards.findIndex((card) => card.id === act?.id);
    if (index >= 0) this.cursor = this.nextUndecided(index);
  }

  isAdvancing() {
    return this.outbox.acts().some((act) => act.type === "advance");
  }

  tick() {
    this.outbox.send(this.component);
    this.drawSaved();
    if (!this.outbox.acts().length) this.askAboutEdit();
    const explained = document.querySelector("[data-explains]")?.dataset.explains ?? null;
    document.body.toggleAttribute("data-panel-is-behind", explained !== this.cursor);
    const isDue = this.told?.cursor !== this.cursor || Date.now() - this.told.at > RESEND_MS;
    if (explained !== this.cursor && isDue && !this.outbox.acts().length) {
      this.told = { cursor: this.cursor, at: Date.now() };
      this.component.setStateValue("cursor", this.cursor);
    }
  }

  drawList() {
    const list = this.root.querySelector(".list");
    list.replaceChildren();
    this.data.cards.forEach((card, index, cards) => {
      if (card.label && card.label !== cards[index - 1]?.label) list.append(tinted(el("h4", "", card.label), this.colour(card)));
      const row = el("div", "row", el("span", "text", brief(card)), el("span", "muted", figure(card)));
      row.dataset.id = card.id;
      row.title = card.text;
      row.onclick = () => {
        this.cursor = card.id;
        this.edits.typingIn = null;
        this.draw();
      };
      list.append(row);
    });
    list.scrollTop = 0;
  }

  colour(card) {
    if (isOfARelation(card)) return this.data.relations.find(({ name }) => name === card.label).colour;
    return new Map(this.data.labels).get(card.label);
  }

  draw() {
    const { data, root } = this;
    const verdicts = this.verdicts();
    const advancing = this.isAdvancing();
    const card = advancing ? undefined : this.asEdited(this.current());
    const isTyping = Boolean(card) && this.edits.typingIn === card.id;
    const editor = this.editor();
    const figures = new Map(data.cards.map((each) => [each.id, figure(each)]));
    for (const row of root.querySelectorAll(".row")) {
      row.dataset.verdict = verdicts[row.dataset.id] ?? "";
      row.lastChild.textContent = figures.get(row.dataset.id);
      row.setAttribute("aria-current", row.dataset.id === this.cursor);
    }
    const face = root.querySelector(".card");
    const evidence = card && [card.text, card.problem, this.trimmed(card), card.sentences?.length, card.score, card.counts?.u];
    const details = editor ? JSON.stringify([editor.spans, editor.chosen]) : evidence;
    // A field that is drawn again would lose its caret.
    const showing = [data.page, card?.id, card ? verdicts[card.id] : Object.values(verdicts), advancing, isTyping || details].join();
    if (showing !== this.showing) {
      this.showing = showing;
      face.dataset.id = card?.id ?? "";
      if (editor) face.replaceChildren(...this.sentenceParts(editor, verdicts[card.id]));
      else if (isTyping) face.replaceChildren(this.header(card, verdicts[card.id], true), ...this.edits.field(this.current()));
      else face.replaceChildren(...(card ? this.cardParts(card, verdicts[card.id]) : [this.summary(verdicts, advancing)]));
      face.querySelector("input")?.focus();
      root.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    }
    const button = (name) => root.querySelector(`[data-act=${name}]`);
    for (const name of ["accept", "reject", "boundary", "edit", "skip"]) button(name).disabled = !card;
    button("boundary").hidden = data.kind !== "term";
    button("edit").hidden = data.kind !== "link-pattern";
    const isSentence = data.kind === "sentence";
    button("accept").firstChild.textContent = isSentence ? "Confirm " : "Accept ";
    button("reject").firstChild.textContent = isSentence ? "Set aside " : "Reject ";
    const unsent = editor?.earlier.length ? "your last change to this sentence" : this.edits.of(card) && "your change to this pattern";
    const undoable = unsent ?? this.done.at(-1)?.about ?? data.undoable;
    button("undo").disabled = !undoable;
    button("redo").hidden = !data.redoable;
    button("redo").title = `Redo ${data.redoable}`;
    const history = [!this.outbox.acts().length && data.note, undoable && `Z undoes ${undoable}.`];
    root.querySelector(".history").textContent = history.filter(Boolean).join(" ");
    button("advance").hidden = !data.next;
    button("advance").firstChild.textContent = data.next;
    button("advance").classList.toggle("ready", !card);
    const numbers = this.numbered().slice(0, 9).map((name, index) => `${index + 1} ${name}`);
    const hints = isSentence
      ? [numbers.join(", "), SENTENCE_HINT]
      : [numbers.length > 1 && `Accept as: ${numbers.join(", ")}`, data.kind !== "link" && "M more examples", data.kind === "term" && "← → widen, with Shift narrow"];
    root.querySelector(".hint").textContent = hints.filter(Boolean).join(" · ");
    this.drawSaved();
  }

  drawSaved() {
    const unsaved = this.outbox.acts().length;
    const text = this.problem || (unsaved ? `Saving ${unsaved} …` : "All saved");
    const node = this.root.querySelector(".saved");
    if (node.textContent !== text) node.textContent = text;
    node.classList.toggle("problem", Boolean(this.problem));
  }

  sentenceParts(editor, verdict) {
    const question = el("span", "muted", "Are these all of its spans? Correct what is wrong, then confirm.");
    const header = el("header", "", question, el("span", "verdict", SENTENCE_VERDICTS[verdict] ?? ""));
    const mouse = el("p", "muted", "Drag over words to add a span, or from a span's first or last word to move that edge.");
    return [header, ...editor.parts(), mouse];
  }

  header(card, verdict, isTyping = false) {
    const isPattern = card.kind !== "term";
    const question = isPattern ? "Does this pattern find" : "Does this term belong to";
    return el(
      "header", "",
      el("span", "muted", question),
      tinted(el("span", "label", card.label), this.colour(card)),
      el("span", "verdict", VERDICTS[verdict] ?? ""),
      !isTyping && el("h3", "", el("span", "wording", card.wording), el(isPattern ? "code" : "span", "exact", this.trimmed(card) ?? card.text)),
    );
  }

  cardParts(card, verdict) {
    if (card.kind === "link") return linkCardParts(card, VERDICTS[verdict] ?? "", this.colour(card), new Map(this.data.labels));
    const header = this.header(card, verdict);
    if (card.isAwaited) return [header, el("p", "muted", "Scoring …")];
    if (card.problem) return [header, ...problemParts(card)];
    const sentences = card.sentences.map(isOfARelation(card) ? linkSentence : spanSentence);
    const statuses = Object.keys(SIGNS).slice(0, card.isAligned ? 2 : 3);
    const groups = card.kind === "term" ? this.finders(card) : statuses.map((status) => this.extractions(card, status));
    const adds = !verdict && card.adds && el("div", "group", el("b", "", "Would add"), el("span", "adds", card.adds));
    const origin = card.origin && el("div", "group", el("b", "", "Comes from"), el("span", "", card.origin));
    return [header, ...[adds, origin, ...groups].filter(Boolean), el("div", "sentences", ...sentences)];
  }

  extractions(card, status) {
    const total = card.counts[status[0]];
    const chips = card[status].map(([text, count, , isCommon]) => {
      const chip = el("span", isCommon ? "chip common" : "chip", text, count > 1 && el("small", "", `×${count}`));
      if (isCommon) chip.title = "A common word";
      for (const [sign, verdict] of status === "unlabelled" && card.kind === "pattern" ? [["✓", "accept"], ["✕", "reject"]] : []) {
        const button = el("button", "", sign);
        button.setAttribute("aria-label", `${verdict} ${text}`);
        button.onclick = () => {
          button.blur();
          chip.style.opacity = 0.4;
          this.decideTerm(card, text, verdict);
        };
        chip.append(button);
      }
      return chip;
    });
    // A label's pattern counts each term once, and a relation's counts every link.
    const named = isOfARelation(card) ? card[status].reduce((sum, [, count]) => sum + count, 0) : chips.length;
    const more = !card.isAligned && total > named && el("span", "muted", `and ${total - named} more`);
    const name = card.isAligned ? { positive: "Right", negative: "Wrong" }[status] : status[0].toUpperCase() + status.slice(1);
    const title = `${SIGNS[status]} ${name} ${total}`;
    return el("div", `group ${status}`, el("b", "", title), el("div", "chips", ...chips, more));
  }

  finders(card) {
    const group = (title, chips) => chips.length > 0 && el("div", "group", el("b", "", title), el("div", "chips", ...chips));
    return [
      group("Found by", card.patterns.map(([text]) => el("code", "chip", text))),
      group("Most like", card.like.map((text) => el("span", "chip positive", text))),
      group("Also spelled", card.spellings.map((text) => el("span", "chip", text))),
      el("div", "group", el("b", "", "Occurs"), el("span", "", card.occurrences > 1 ? `${card.occurrences} times` : "once")),
    ];
  }

  summary(verdicts, advancing) {
    if (advancing) return el("div", "done", el("h3", "", "Scoring …"));
    const { cards, notes, next, first, later } = this.data;
    const kind = this.data.kind.replace("-", " ");
    const count = (...kinds) => cards.filter((card) => kinds.includes(verdicts[card.id])).length;
    const [corrected, dropped] = [count("corrected", "relabel"), count("wrong-boundary")];
    const tally = [
      `${count("accept")} ${kind === "sentence" ? "confirmed" : "accepted"}`,
      corrected > 0 && `${corrected} corrected`,
      `${count("reject")} ${kind === "sentence" ? "set aside" : "rejected"}`,
      dropped > 0 && `${dropped} with a wrong boundary`,
      `${count(undefined)} undecided`,
    ];
    const end = first || later ? `End of ${kind}s ${first + 1} to ${first + cards.length} of ${first + cards.length + later}` : `End of this round's ${kind}s`;
    return el(
      "div", "done",
      el("h3", "", cards.length ? end : `No ${kind}s to propose`),
      cards.length > 0 && el("p", "", `${tally.filter(Boolean).join(", ")}.`),
      ...notes.map(([label, why]) => el("p", "notice", el("b", "", label), `: ${why}`)),
      el("p", "muted", next ? "Press Enter to go on. Undecided items may come back." : "Pick an item to see its evidence."),
    );
  }
}

const decks = new WeakMap();

export default function (component) {
  const root = component.parentElement;
  let deck = decks.get(root);
  if (deck?.outbox.project !== component.data.project) {
    deck?.close();
    decks.set(root, (deck = new Deck(root, component.data.project)));
  }
  deck.update(component);
  return () => {
    deck.close();
    decks.delete(root);
  };
}
