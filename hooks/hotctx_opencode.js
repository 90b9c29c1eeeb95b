// Hands OpenCode's events to hotctx's hook. Whatever fails here is dropped, so that OpenCode never notices.
import { spawn } from "node:child_process"

const COMMAND = ""
const TOOLS = []
const PATIENCE_MS = 7000

const run = (payload) =>
  new Promise((resolve) => {
    const input = JSON.stringify(payload)
    const child = spawn("/bin/sh", ["-c", COMMAND], { stdio: ["pipe", "pipe", "ignore"], timeout: PATIENCE_MS })
    let output = ""
    child.stdout.on("data", (data) => (output += data))
    child.on("close", () => resolve(output)).on("error", () => resolve(""))
    child.on("exit", (_, signal) => signal && resolve(""))
    child.stdin.on("error", () => {}).end(input)
  })
    .then(JSON.parse)
    .catch(() => ({}))

const quietly = (hooks) =>
  Object.fromEntries(
    Object.entries(hooks).map(([name, hook]) => [name, (...given) => hook(...given).catch(() => {})]),
  )

// Stops waiting, but lets the work go on.
const patiently = (promise) =>
  Promise.race([promise, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, {}).unref())])

export const Hotctx = async ({ client, directory }) => {
  const attended = !process.argv.includes("run")
  const sessions = new Map() // The user's own, from their first message on.
  const parents = new Map() // Of each session made in this process: a subagent has one.
  let queue = Promise.resolve()

  // One at a time, in order. Only a prompt and the exit wait for it.
  const send = (id, event, fields) => {
    const payload = { hook_event_name: event, session_id: id, cwd: directory, attended, ...fields }
    return (queue = queue.then(() => run(payload)))
  }
  const ask = async (id, event, fields) => {
    const answer = await patiently(send(id, event, fields))
    const message = answer.systemMessage
    if (message && attended) client.tui.showToast({ body: { message, variant: "info", duration: 15000 } }).catch(() => {})
    return answer.hookSpecificOutput?.additionalContext
  }
  const owner = (id) => (parents.get(id) ? owner(parents.get(id)) : id)
  const stop = (id, session) => {
    if (session?.busy) send(id, "session.idle", { reply: session.reply })
    if (session) session.busy = false
  }

  return quietly({
    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      if (!sessions.has(id)) {
        const source = parents.has(id) ? "startup" : "resume"
        if (source === "resume") parents.set(id, (await patiently(client.session.get({ path: { id } }))).data?.parentID)
        if (parents.get(id)) return
        sessions.set(id, { context: ask(id, "session.created", { source }) })
      }
      Object.assign(sessions.get(id), { busy: true, compacting: false, reply: "" })
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const text = await ask(id, "chat.message", { prompt: typed.map((part) => part.text).join("\n") })
      // As a part of the message, it stays in the conversation.
      const place = { id: `${parts.at(-1).id}x`, sessionID: id, messageID: message.id }
      if (text) parts.push({ ...place, type: "text", synthetic: true, text })
    },

    // Nothing added here lasts, so it is added to every request. Some models take only one system message.
    "experimental.chat.system.transform": async ({ sessionID: id }, { system }) => {
      const context = await sessions.get(id)?.context
      if (context) system.push([system.pop(), context].filter(Boolean).join("\n\n"))
    },

    "tool.execute.after": async ({ sessionID: id, tool, callID, args }, { metadata }) => {
      if (sessions.has(id)) sessions.get(id).reply = ""
      if (TOOLS.includes(tool)) send(owner(id), "tool.execute.after", { tool, callID, args, metadata })
    },

    "experimental.session.compacting": async ({ sessionID: id }) => {
      if (!sessions.has(id)) return
      sessions.get(id).compacting = true // The summary is no reply.
      send(id, "experimental.session.compacting")
    },

    event: async ({ event: { type, properties } }) => {
      const { info, part } = properties
      const id = properties.sessionID ?? part?.sessionID
      const session = sessions.get(id)
      if (type === "session.created") parents.set(info.id, info.parentID)
      if (!session) return
      if (type === "message.part.updated" && part.type === "text" && part.time?.end && !part.synthetic) {
        if (!session.compacting) session.reply = part.text
      }
      if (type === "session.compacted") {
        Object.assign(session, { compacting: false, context: ask(id, "session.created", { source: "compact" }) })
      }
      if (type === "session.idle") stop(id, session)
    },

    // `opencode run` waits for this, but not for what an event began.
    dispose: async () => {
      for (const [id, session] of sessions) {
        stop(id, session)
        send(id, "dispose")
      }
      await patiently(queue)
    },
  })
}
