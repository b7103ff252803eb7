// The form that sets up a table.

import { avatarUrl, offerTutorials, openTable, recall, remember } from "./tables.js";

const form = document.getElementById("setup");
const { game, avatars, ownersBots } = JSON.parse(form.dataset.setup);
const [seats, you] = ["seats", "you"].map((id) => document.getElementById(id));
const opponents = [...form.querySelectorAll(".opponent")];
const options = [...form.querySelectorAll("#options [name]")];

const field = (row, name) => row.querySelector(`[name="${name}"]`);
const titled = (word) => word[0].toUpperCase() + word.slice(1);
const seated = () => opponents.slice(0, seats.value - 1);

/** Unless a name has been typed, an owner's bot has its own, and anyone else that of the avatar. */
function suggestName(row) {
  const name = field(row, "name");
  const usual = ownersBots.find(({ bot }) => bot === field(row, "bot")?.value)?.name ?? titled(row.dataset.avatar);
  if (name !== document.activeElement && (!name.value || name.value === row.dataset.usual)) name.value = usual;
  row.dataset.usual = usual;
}

function setAvatar(row, avatar) {
  row.dataset.avatar = avatar;
  row.querySelector("img").src = avatarUrl(avatar);
  row.querySelector(".avatar").ariaLabel = `Avatar: ${avatar}. Change it`;
  suggestName(row);
}

function botOf(row) {
  const shares = [...row.querySelectorAll(".mix input")].map((slider) => `${slider.name}=${slider.value}`);
  return field(row, "bot").value === "mix" ? `house:${shares.join("+")}` : field(row, "bot").value;
}

function refresh() {
  const fixed = ownersBots.find(({ bot }) => seated().some((row) => botOf(row) === bot));
  if (fixed) {
    seats.value = fixed.seats;
    for (const input of options) {
      if (input.type === "checkbox") input.checked = fixed.options[input.name] === "on";
      else input.value = fixed.options[input.name];
    }
  }
  for (const input of [seats, ...options]) input.disabled = Boolean(fixed);
  for (const row of opponents) {
    const bot = field(row, "bot");
    suggestName(row);
    row.hidden = !seated().includes(row);
    row.querySelector(".summary").textContent = bot.selectedOptions[0].dataset.summary;
    row.querySelector(".mix").hidden = bot.value !== "mix";
    for (const slider of row.querySelectorAll(".mix input")) slider.nextElementSibling.value = `× ${slider.value}`;
  }
}

function deal(event) {
  event.preventDefault();
  const someone = (row) => ({ name: field(row, "name").value, avatar: row.dataset.avatar });
  const given = options.map((input) => [input.name, input.type === "checkbox" ? String(input.checked) : input.value]);
  remember("you", someone(you));
  openTable({
    game,
    options: Object.fromEntries(given.filter(([, value]) => value)),
    you: someone(you),
    opponents: seated().map((row) => ({ ...someone(row), bot: botOf(row) })),
  });
}

const known = recall("you", { name: "Player", avatar: avatars[0] });
const cast = [known.avatar, ...avatars.filter((avatar) => avatar !== known.avatar)];
field(you, "name").value = known.name;
for (const [at, row] of [you, ...opponents].entries()) {
  setAvatar(row, cast[at % cast.length]);
  row.querySelector(".avatar").addEventListener("click", () => {
    setAvatar(row, avatars[(avatars.indexOf(row.dataset.avatar) + 1) % avatars.length]);
  });
}
form.addEventListener("input", refresh);
form.addEventListener("submit", deal);
offerTutorials();
refresh();
