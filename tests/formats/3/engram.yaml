hot_cache:
  version: 1
  timestamp: '2026-12-31T08:23:56Z'
  session_id: saved
  project: api
  active_task:
    description: Add retries to the webhook sender
    sdd_change: null
    sdd_phase: null
    task_id: null
    status: blocked
  working_files:
  - path: sender.py
    action: created
  last_prompt: Add retries to the webhook sender
  left_off: null
  left_off_is_quote: false
  status_is_sure: true
  recent_decisions:
  - Back off for up to an hour
  blockers:
  - The sandbox account has expired
  next: Cover the last attempt with a test
  check: null
  git:
    uncommitted: 1
    unpushed: 1
    pull_request: null
  also_open: []
  git_branch: main
  engram_refs: []
  session_cost: null
hotctx:
  version: 1
  repository: c0833dcde9699890
  branch: 026e63cb9e60d1ef
  agent: claude
  lead: 0.0
  fraction: 0.79
