// On pages without the deck: deliver what it left unsaved.
export default function (component) {
  const root = component.parentElement;
  const outbox = (root.outbox = root.outbox?.project === component.data.project ? root.outbox : new Outbox(component.data.project));
  outbox.settle(component.data.receipts);
  outbox.send(component);
  clearInterval(root.timer);
  root.timer = setInterval(() => outbox.send(component), RESEND_MS);
  return () => clearInterval(root.timer);
}
