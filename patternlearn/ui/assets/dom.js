// Users' text only ever becomes text nodes.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter((child) => child !== null && child !== false && child !== undefined));
  return node;
}

function tinted(node, colour) {
  node.style.setProperty("--label", colour);
  return node;
}
