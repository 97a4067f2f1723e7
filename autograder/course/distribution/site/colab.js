// A lesson's "Download for Colab": the student's own notebook, with a set-up cell that fetches the kit.

import { Browser } from "./browser.js";
import { download, tellFailure } from "./dialog.js";

const link = document.getElementById("colab");
const site = new URL("..", location.href);

async function forColab() {
  const { lesson, bootstrap, replaces } = link.dataset;
  const own = await new Browser(site).notebook(document.documentElement.lang, lesson).catch(console.warn);
  const notebook = own ?? (await (await fetch(link.href)).json());
  const setup = notebook.cells.find((cell) => cell.id === "course-setup");
  // Only here is the site's address known.
  const fetching = bootstrap.replace('site = ""', () => `site = ${JSON.stringify(site.href)}`);
  setup.source = [setup.source].flat().join("").replace(replaces, () => fetching);
  download(link.download, notebook);
}

link.onclick = (event) => {
  event.preventDefault();
  forColab().catch(tellFailure);
};
