// Hands the events of OpenCode 1 and 2 to hotctx's hook, under OpenCode 1's names.
// Whatever fails here is dropped, so that OpenCode never notices.
import { spawn } from "node:child_process"

const COMMAND = ""
const TOOLS = []
const FILE_TOOLS = ["read", "write", "edit", "apply_patch"]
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

const quietly = (hook) => (...given) => hook(...given).catch(() => {})

// Stops waiting, but lets the work go on.
const patiently = (promise) =>
  Promise.race([promise, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, {}).unref())])

// The sessions of one folder. `describe` tells a session's `parentID`, and whether it is `attended` and `resumed`.
const recorder = ({ directory, about, describe, tell }) => {
  const sessions = new Map() // The user's own, from their first message on.
  const parents = new Map() // A subagent's session has one.
  let queue = Promise.resolve()

  // One at a time, in order.
  const send = (id, event, fields) => {
    const { attended, model } = sessions.get(id)
    const payload = { hook_event_name: event, session_id: id, cwd: directory, attended, model, ...about, ...fields }
    return (queue = queue.then(() => run(payload)))
  }
  const ask = async (id, event, fields) => {
    const { attended } = sessions.get(id)
    const answer = await patiently(send(id, event, fields))
    if (answer.systemMessage && attended) await patiently(tell(id, answer.systemMessage).catch(() => {}))
    return answer.hookSpecificOutput?.additionalContext
  }
  const owner = (id) => (parents.get(id) ? owner(parents.get(id)) : id)

  const stop = (id) => {
    const session = sessions.get(id)
    if (!session?.busy) return
    session.busy = false
    send(id, "session.idle", { reply: session.reply })
  }
  const end = (id) => {
    stop(id)
    send(id, "dispose")
    sessions.delete(id)
  }

  // `prompt`, `request` and `tool` return text for the model.
  return {
    sessions,
    stop,
    end,

    prompt: async (id, prompt, model) => {
      if (!sessions.has(id)) {
        const { parentID, resumed, ...known } = await patiently(describe(id))
        parents.set(id, parentID)
        if (parentID) return
        const session = { model, ...known, touched: new Set() }
        sessions.set(id, session)
        session.context = ask(id, "session.created", { source: resumed ? "resume" : "startup" })
      }
      Object.assign(sessions.get(id), { busy: true, compacting: false, reply: "" }, model && { model })
      return ask(id, "chat.message", { prompt })
    },

    // Nothing added to the system prompt lasts, so it is added to every request.
    request: async (id) => sessions.get(id)?.context,

    // Only the first call on a file can bring text, so no other is waited for.
    tool: async (id, call) => {
      const session = sessions.get(owner(id))
      if (!session) return
      const isOwn = id === owner(id)
      if (isOwn) session.reply = ""
      if (!TOOLS.includes(call.tool)) return
      const path = call.args.filePath
      if (isOwn && FILE_TOOLS.includes(call.tool) && !(path && session.touched.has(path))) {
        session.touched.add(path)
        return ask(id, "tool.execute.after", { ...call, output: undefined })
      }
      const output = FILE_TOOLS.includes(call.tool) ? undefined : call.output
      send(owner(id), "tool.execute.after", { ...call, output, agent_id: isOwn ? undefined : id })
    },

    said: (id, text) => {
      const session = sessions.get(id)
      if (session && !session.compacting) session.reply = text // The summary is no reply.
    },

    compacting: (id) => {
      if (!sessions.has(id)) return
      sessions.get(id).compacting = true
      send(id, "experimental.session.compacting")
    },

    compacted: (id) => {
      if (!sessions.has(id)) return
      const context = ask(id, "session.created", { source: "compact" })
      Object.assign(sessions.get(id), { compacting: false, touched: new Set(), context })
    },

    // `opencode run` waits for this, but not for what an event began.
    close: async () => {
      for (const id of [...sessions.keys()]) end(id)
      await patiently(queue)
    },
  }
}

// OpenCode 1.
const server = async ({ client, directory }) => {
  const created = new Map() // The sessions made in this process.
  const record = recorder({
    directory,
    about: { version: 1 },
    describe: async (id) => {
      const { parentID } = created.get(id) ?? (await client.session.get({ path: { id } })).data ?? {}
      return { parentID, attended: !process.argv.includes("run"), resumed: !created.has(id) }
    },
    tell: async (_, message) => {
      client.tui.showToast({ body: { message, variant: "info", duration: 15000 } }).catch(() => {})
    },
  })

  return {
    "chat.message": quietly(async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text)
      const model = message.model && { providerID: message.model.providerID, id: message.model.modelID }
      const text = await record.prompt(sessionID, typed.join("\n"), model)
      // As a part of the message, it stays in the conversation.
      const place = { id: `${parts.at(-1).id}x`, sessionID, messageID: message.id }
      if (text) parts.push({ ...place, type: "text", synthetic: true, text })
    }),

    // Some models take only one system message.
    "experimental.chat.system.transform": quietly(async ({ sessionID }, { system }) => {
      const text = await record.request(sessionID)
      if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"))
    }),

    "tool.execute.after": quietly(async ({ sessionID, tool, callID, args }, result) => {
      const text = await record.tool(sessionID, { tool, callID, args, metadata: result.metadata, output: result.output })
      if (text) result.output += `\n\n${text}`
    }),

    "experimental.session.compacting": quietly(async ({ sessionID }) => record.compacting(sessionID)),

    event: quietly(async ({ event: { type, properties } }) => {
      const { info, part, sessionID } = properties
      if (type === "session.created") created.set(info.id, info)
      if (type === "message.part.updated" && part.type === "text" && part.time?.end && !part.synthetic) {
        record.said(part.sessionID, part.text)
      }
      if (type === "session.compacted") record.compacted(sessionID)
      if (type === "session.idle") record.stop(sessionID)
    }),

    dispose: quietly(record.close),
  }
}

const FORMER_NAMES = { shell: "bash", patch: "apply_patch", subagent: "task" }
const NOTICE = "(hotctx showed the user a notice.)"
const TURN_ENDS = ["succeeded", "failed", "interrupted"].map((outcome) => `session.execution.${outcome}`)

// OpenCode 2. It runs in a background service that outlives the terminal, and serves `opencode run` too.
const setup = async ({ location, session, tool, event }) => {
  if (!session?.hook) return // OpenCode 1 may call this as well.
  const record = recorder({
    directory: location.directory,
    about: { version: 2, is_shared: process.argv.includes("--service") },
    describe: async (sessionID) => {
      const { parentID, agent, model } = await session.get({ sessionID })
      const resumed = (await session.context({ sessionID })).some(({ type }) => type === "assistant")
      // Every interface chooses an agent for a new session, and `opencode run` leaves that to the server.
      return { parentID, attended: Boolean(agent), resumed, model }
    },
    // The interface shows a synthetic message's description. Its text is taken out of the requests below.
    tell: (sessionID, description) => session.synthetic({ sessionID, description, text: NOTICE, resume: false }),
  })

  await session.hook("prompt", quietly(async ({ sessionID, prompt }) => {
    const text = await record.prompt(sessionID, prompt.text)
    if (text) await session.synthetic({ sessionID, text, resume: false })
  }))

  await session.hook("context", quietly(async (request) => {
    const { sessionID, model } = request
    if (record.sessions.has(sessionID)) record.sessions.get(sessionID).model = model
    request.messages = request.messages.filter(({ content }) => content[0]?.text !== NOTICE)
    const text = await record.request(sessionID)
    if (text) request.system.push({ type: "text", text })
  }))

  await tool.hook("execute.after", quietly(async (call) => {
    if (call.status !== "completed") return
    const { input, result } = call
    const content = typeof result.content === "string" ? [{ type: "text", text: result.content }] : (result.content ?? [])
    const text = await record.tool(call.sessionID, {
      tool: FORMER_NAMES[call.tool] ?? call.tool,
      callID: call.id,
      args: { ...input, filePath: input.path, name: input.id },
      metadata: { ...result.metadata, exists: result.output?.existed },
      output: result.output?.output,
    })
    if (text) call.result = { ...result, content: [...content, { type: "text", text }] }
  }))

  const listening = new AbortController()
  quietly(async () => {
    for await (const { type, data } of event.subscribe({ signal: listening.signal })) {
      const id = data?.sessionID
      if (!record.sessions.has(id)) continue
      if (type === "session.text.ended") record.said(id, data.text)
      if (type === "session.compaction.started") record.compacting(id)
      if (type === "session.compaction.ended") record.compacted(id)
      if (type === "session.compaction.failed") record.sessions.get(id).compacting = false
      if (TURN_ENDS.includes(type)) (record.sessions.get(id).attended ? record.stop : record.end)(id)
    }
  })()

  return quietly(async () => {
    await record.close()
    listening.abort()
  })
}

export default { id: "hotctx", server, setup }
