const fs = require("node:fs");
const path = require("node:path");
const { PAGES, ROOT, prose } = require("../support/manual");

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page) =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    file: file ? path.join(path.dirname(page), file) : page,
    anchor,
  }));

const resolves = ({ file, anchor }) =>
  fs.existsSync(path.join(ROOT, file)) && (anchor === undefined || anchorsOf(file).includes(anchor));

test.each(PAGES)("every relative link and anchor in %s resolves", (page) => {
  expect(linksOf(page).filter((link) => !resolves(link))).toEqual([]);
});

test("the README links to every page", () => {
  expect(["README.md", ...linksOf("README.md").map(({ file }) => file)]).toEqual(expect.arrayContaining(PAGES));
});
