// The upload form of My bots. A file may be dropped anywhere on the page.

import { refresh } from "./live.js";
import { api } from "./ui.js";

const form = document.getElementById("upload");
const { file, ladder, bot, outcome } = form.elements;
const [target, submit] = [form.querySelector(".drop"), form.querySelector("button")];
const label = document.getElementById("chosen");
const invitation = label.textContent;
let suggested = "";

function say(text, isProblem = false) {
  outcome.value = text;
  outcome.classList.toggle("bad", isProblem);
}

/** A name that has not been typed follows the file. */
function showChoice() {
  const [chosen] = file.files;
  if (!chosen) return;
  label.textContent = chosen.name;
  const name = chosen.name.replace(/\.\w+$/, "").replace(/[^\w.-]+/g, "-").replace(/^[._-]+/, "").slice(0, 32);
  if (!bot.value || bot.value === suggested) bot.value = name;
  suggested = name;
  say("");
  showEffect();
}

function showEffect() {
  const taken = [...document.querySelectorAll("[data-bot]")].some(({ dataset }) => dataset.bot === `${ladder.value}/${bot.value.toLowerCase()}`);
  document.getElementById("supersedes").hidden = !(taken && file.files.length);
}

/** A browser keeps a file as it was when chosen, so after an edit it would send nothing, or the wrong bytes. */
function forgetChoice() {
  file.value = "";
  label.textContent = invitation;
  showEffect();
}

form.addEventListener("input", showEffect);
file.addEventListener("change", showChoice);
showChoice(); // A file may have been chosen while the page loaded.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  target.classList.add("over");
});
document.addEventListener("dragleave", () => target.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  target.classList.remove("over");
  const { files, items } = event.dataTransfer;
  if (files.length > 1 || items[0]?.webkitGetAsEntry()?.isDirectory) {
    say("Zip a bot of several files, and drop the zip.", true);
  } else if (files.length) {
    file.files = files;
    showChoice();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [chosen] = file.files;
  if (!chosen) return say(suggested ? "Choose the file again, so that your latest changes are sent." : "Choose a file first.", true);
  if (chosen.size > form.dataset.mostMb * 2 ** 20) {
    say(`${chosen.name} is over the limit of ${form.dataset.mostMb} MB.`, true);
    return;
  }
  submit.disabled = true;
  say("Uploading…");
  try {
    const body = await chosen.arrayBuffer();
    const query = new URLSearchParams({ filename: chosen.name });
    const url = `/api/v1/me/bots/${ladder.value}/${encodeURIComponent(bot.value)}?${query}`;
    const taken = await api(url, { method: "PUT", body });
    say(`${taken.new_version ? "Entered as" : "These files are"} version ${taken.version} of ${taken.bot}.`);
  } catch (error) {
    say(`Not entered: ${error.status === undefined ? `${chosen.name} has changed since you chose it. Choose it again` : error.message}.`, true);
    if (error.status !== undefined && error.status !== 422) return (submit.disabled = false);
  }
  forgetChoice();
  submit.disabled = false;
  await refresh().catch(() => null);
});
