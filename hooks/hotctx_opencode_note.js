// A plugin of OpenCode 2 for one call: it asks a model the question beside it, with no session, tools or instructions.
import { readFileSync } from "node:fs"

const ID = "hotctx-note"
const SMALL_FAMILIES = ["gpt-luna", "claude-haiku", "gemini-flash"]
const { prompt, named, providerID, id } = JSON.parse(readFileSync(new URL("question.json", import.meta.url), "utf8"))

// A small model of the session's provider, or else the session's own.
const choose = async ({ agent, model }) => {
  if (named) return { providerID: named.split("/")[0], id: named.slice(named.indexOf("/") + 1) }
  const forTitles = (await agent.list()).data.find((each) => each.id === "title")?.model
  const offered = (await model.list()).data.filter((each) => each.enabled && each.status === "active")
  const small = SMALL_FAMILIES.flatMap((family) => offered.filter((each) => each.family === family))
  return { providerID, id: [forTitles, ...small].find((each) => each?.providerID === providerID)?.id ?? id }
}

const setup = async (context) => {
  await context.mcp.transform((servers) => servers.list().forEach(([name]) => servers.remove(name)))
  const ask = () =>
    choose(context)
      .then((model) => context.experimental.generate.text({ prompt, model }))
      .catch((error) => ({ message: String(error.message ?? error) }))
  await context.rpc.register({ id: ID, methods: { ask: { input: {}, output: {} } }, events: {} }, { ask })
}

export default { id: ID, setup }
