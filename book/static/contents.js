// The printed book's table of contents. `pages` has each chapter's first page, once that is known.
function writeContents(pages) {
  document.querySelector("#contents")?.remove();
  const table = Object.assign(document.createElement("table"), { id: "contents" });
  document.querySelectorAll(".toctree-wrapper h2").forEach((heading, chapter) => {
    heading.id = `chapter-${chapter}`;
    const link = Object.assign(document.createElement("a"), { href: `#${heading.id}` });
    link.textContent = heading.textContent;
    const row = table.insertRow();
    row.insertCell().append(link);
    row.insertCell().append(pages[chapter] ?? "");
  });
  document.querySelector(".toctree-wrapper").before(table);
}
