const RESEND_MS = 1000;
const LONGEST_WAIT_MS = 16000;

// Acts that the server has not yet confirmed. One storage key an act, so that two tabs never overwrite each other.
class Outbox {
  constructor(project) {
    this.project = project;
    this.prefix = `patternlearn.outbox.${project}.`;
    this.clock = 0;
    this.sent = { at: 0, actions: [], wait: RESEND_MS };
  }

  add(act) {
    this.clock = Math.max(this.clock + 1, Date.now());
    const action = crypto.getRandomValues(new Uint32Array(4)).join("-");
    localStorage.setItem(this.prefix + action, JSON.stringify({ ...act, action, project: this.project, time: this.clock }));
    return action;
  }

  acts() {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean)
      .sort((a, b) => a.time - b.time);
  }

  remove(act) {
    localStorage.removeItem(this.prefix + act.action);
  }

  // Forget what the server has confirmed, and return its last complaint.
  settle(receipts) {
    const confirmed = this.acts().filter((act) => act.action in receipts);
    confirmed.forEach((act) => this.remove(act));
    return confirmed.map((act) => receipts[act.action]).findLast(Boolean) ?? "";
  }

  // One batch is under way at a time, since Streamlit keeps only the newest of queued triggers.
  send(component) {
    const acts = this.acts();
    const waiting = acts.some((act) => this.sent.actions.includes(act.action));
    if (!acts.length || (waiting && Date.now() - this.sent.at < this.sent.wait)) return;
    // Each try waits longer, or many visitors would keep a busy server from ever answering.
    const wait = waiting ? Math.min(2 * this.sent.wait, LONGEST_WAIT_MS) : RESEND_MS;
    this.sent = { at: Date.now(), actions: acts.map((act) => act.action), wait };
    component.setTriggerValue("outbox", acts);
  }
}
