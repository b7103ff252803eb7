// A bot that speaks the arena's gRPC API straight from the .proto files, on any ladder.
//
//     npm install
//     CARDARENA_SERVER=127.0.0.1:50051 CARDARENA_TOKEN=... node bot.js LADDER NAME [TABLES]
//
// Set CARDARENA_PROTO to a copy of proto/ if you move this folder. Ctrl-C leaves cleanly.

const { createHash, randomUUID } = require("node:crypto");
const { readFileSync, readdirSync } = require("node:fs");
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const RETRIES = 30;
const RETRY_MS = 1000;
// A proxy ends a broken stream with any of these. The others are the arena's own refusals.
const { UNAVAILABLE, CANCELLED, INTERNAL, UNKNOWN, DEADLINE_EXCEEDED } = grpc.status;
const DROPPED = [UNAVAILABLE, CANCELLED, INTERNAL, UNKNOWN, DEADLINE_EXCEEDED];

// Your strategy goes here. This one plays a card from its hand if an action names one.
function act(view, legal) {
  const idle = ["pass", "draw", "resign"];
  return (
    legal.find((action) => view.hand?.includes(action)) ??
    legal.find((action) => !idle.includes(action)) ??
    legal[0]
  );
}

function fail(message, status) {
  console.error(`error: ${message}`);
  process.exit(status);
}

const [ladder, name, tables] = process.argv.slice(2);
const { CARDARENA_SERVER: server = "127.0.0.1:50051", CARDARENA_TOKEN: token } = process.env;
if (!name || !/^([1-9]\d{0,8})?$/.test(tables ?? "")) fail("give LADDER NAME [TABLES]", 2);
if (!token) fail("set CARDARENA_TOKEN to the token from `cardarena signup`", 2);

const root = process.env.CARDARENA_PROTO ?? path.join(__dirname, "../../proto");
const games = readdirSync(path.join(root, "cardarena/v1/games"));
const types = loadSync(
  ["cardarena/v1/arena.proto", ...games.map((file) => `cardarena/v1/games/${file}`)],
  { includeDirs: [root], keepCase: true, defaults: true, oneofs: true, enums: String },
);
const { ArenaService } = grpc.loadPackageDefinition(types).cardarena.v1;
const arena = new ArenaService(
  server.replace("tls://", ""),
  server.startsWith("tls://") ? grpc.credentials.createSsl() : grpc.credentials.createInsecure(),
  { "grpc.enable_http_proxy": 0 },
);
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${token.trim()}`);

const hello = {
  ladder,
  bot: name,
  fingerprint: createHash("sha256").update(readFileSync(__filename)).digest("hex").slice(0, 16),
  protocol_version: 1,
  instance: randomUUID(),
  table_limit: tables && Number(tables),
};
const viewTypes = new Map();
let retriesLeft = 0;
let played = 0;
let stream;
let heartbeats;

function count(ended) {
  played += ended.length;
  for (const { fault } of ended) if (fault) console.error(`Forfeited a table: ${fault.reason}`);
}

const handlers = {
  welcome({ owner, version, ladder_url, heartbeat_every }) {
    retriesLeft = RETRIES;
    if (heartbeat_every) {
      const beat = () => stream.write({ heartbeat: {} });
      heartbeats = setInterval(beat, heartbeat_every.seconds * 1000 + heartbeat_every.nanos / 1e6);
      beat();
    }
    console.log(`Playing as ${owner}/${name}, version ${version}: ${ladder_url}`);
  },
  match_start({ match, view_type }) {
    viewTypes.set(match, types[view_type]);
  },
  batch({ match, turns, ended }) {
    count(ended);
    const answers = turns.map(({ table, number, view, legal }) => ({
      table,
      number,
      action: act(viewTypes.get(match).deserialize(view), legal),
    }));
    stream.write({ answers: { match, answers } });
  },
  match_end({ match, ended }) {
    count(ended);
    viewTypes.delete(match);
  },
  standing({ rating, low, high }) {
    console.log(`Rating ${rating.toFixed(0)} (${low.toFixed(0)} to ${high.toFixed(0)})`);
  },
};

function play() {
  stream = arena.Play(metadata);
  stream.on("data", (response) => handlers[response.message]?.(response[response.message]));
  stream.on("status", ({ code }) => {
    clearInterval(heartbeats);
    if (code === grpc.status.OK) arena.close();
  });
  stream.on("error", ({ code, details }) => {
    if (!DROPPED.includes(code) || retriesLeft-- <= 0) fail(details, 1);
    setTimeout(play, RETRY_MS);
  });
  stream.write({ hello });
}

process.once("SIGINT", () => {
  hello.table_limit = 0;
  stream.write({ leave: {} });
});
process.on("beforeExit", () => console.log(`Played ${played} tables.`));
play();
