// The upload form of My bots. A file may be dropped anywhere on the page.

import { refresh } from "./live.js";
import { api } from "./ui.js";

const form = document.getElementById("upload");
const { file, ladder, bot, outcome } = form.elements;
const [target, submit] = [form.querySelector(".drop"), form.querySelector("button")];

function say(text, isProblem = false) {
  outcome.value = text;
  outcome.classList.toggle("bad", isProblem);
}

function showChoice() {
  const [chosen] = file.files;
  if (!chosen) return;
  document.getElementById("chosen").textContent = chosen.name;
  bot.value ||= chosen.name.replace(/\.\w+$/, "").replace(/[^\w.-]+/g, "-").slice(0, 32);
  say("");
}

file.addEventListener("change", showChoice);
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
  const [body] = file.files;
  if (body.size > form.dataset.mostMb * 2 ** 20) {
    say(`${body.name} is over the limit of ${form.dataset.mostMb} MB.`, true);
    return;
  }
  submit.disabled = true;
  say("Uploading…");
  try {
    const query = new URLSearchParams({ filename: body.name });
    const url = `/api/v1/me/bots/${ladder.value}/${encodeURIComponent(bot.value)}?${query}`;
    const taken = await api(url, { method: "PUT", body });
    say(`${taken.new_version ? "Entered as" : "These files are"} version ${taken.version} of ${taken.bot}.`);
  } catch (error) {
    say(`Not entered: ${error.message}.`, true);
  }
  submit.disabled = false;
  await refresh();
});
