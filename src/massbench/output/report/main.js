// Fills the page.

byId("problems").append(...paragraphs(content.problems.map((problem) => `Failed: ${problem}`)));
byId("caveats").append(...paragraphs(content.caveats));

for (const id of ["settings", "references", "versions", "checksums"]) {
  for (const [term, text] of Object.entries(content[id])) {
    byId(id).append(element("dt", [term]), element("dd", [text]));
  }
}
byId("bibtex").textContent = content.bibtex.join("\n\n");
byId("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(byId("bibtex").textContent);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("bibtex").parentElement.open = true;
    getSelection().selectAllChildren(byId("bibtex"));
    byId("copied").textContent = "This browser refuses. The text is selected for you to copy.";
  }
};

function leaveOut(id) {
  byId(id).hidden = document.querySelector(`nav a[href="#${id}"]`).hidden = true;
}

const drawings = content.boards.map(addBoard);
brokenDown.length ? drawings.push(startCurves()) : leaveOut("breakdowns");
const drawAll = () => Promise.all(drawings.map((redraw) => redraw()));
await drawAll();
content.charts.length ? drawings.push(await startExplorer()) : leaveOut("nuclides");
narrow.onchange = drawAll;
document.body.dataset.ready = "true";
