
// excerpts maps the name in a reference to the lines that the page holds of its file.
const excerptList = document.querySelector("#excerpts");
const excerpts = new Map([...excerptList.content.children].map((list) => [list.dataset.name, list]));
const lineOf = (name, number) => excerpts.get(name)?.querySelector(`li[value="${number}"]`);

function showExcerpt(name, number) {
  const reach = Number(excerptList.dataset.reach);
  const dialog = document.querySelector("#excerpt");
  const lines = [...excerpts.get(name).children].filter((line) => Math.abs(line.value - number) <= reach).map((line) => line.cloneNode(true));
  const cited = lines.find((line) => line.value === number);
  cited.className = "cited";
  dialog.querySelector("h3").replaceChildren(`${name}:${number}`, makeButton("Close", () => dialog.close()));
  dialog.querySelector("p").textContent = excerpts.get(name).dataset.file;
  dialog.querySelector("ol").replaceChildren(...lines);
  dialog.showModal();
  cited.scrollIntoView({ block: "nearest" });
}

// linkReferences makes a button of each reference in a text node, if the page holds its line.
function linkReferences(node) {
  const pieces = [];
  let done = 0;
  for (const match of node.data.matchAll(/(?<=^|[\s(])([^\s(]\S*?):(\d+)(?=$|[\s:).,])/g)) {
    const [reference, name, number] = match;
    if (!lineOf(name, number)) continue;
    const button = makeButton(reference, () => showExcerpt(name, Number(number)));
    button.className = "reference";
    pieces.push(node.data.slice(done, match.index), button);
    done = match.index + reference.length;
  }
  if (pieces.length > 0) node.replaceWith(...pieces, node.data.slice(done));
}

for (const element of document.querySelectorAll("main :is(li, dd, td, span):not(a *, summary *)")) {
  for (const node of [...element.childNodes]) {
    if (node.nodeType === Node.TEXT_NODE) linkReferences(node);
  }
}

// The clipboard's own API is not there for a page that is served without TLS. If this way fails too, the text stays selected.
const copyButton = makeButton("Copy summary", () => {
  const short = document.querySelector("#short");
  short.hidden = false;
  short.select();
  if (!document.execCommand("copy")) return;
  short.hidden = true;
  copyButton.focus();
  copyButton.textContent = "Copied";
});
copyButton.setAttribute("aria-live", "polite");
copyButton.addEventListener("blur", () => (copyButton.textContent = "Copy summary"));
document.querySelector("#summary .controls").append(copyButton);
