"""The brief: the record of one task, quoted in the order in which it happened.

`record` lays a task's events out as entries, `passages` cuts each message up, and `choose` keeps what fits. The worker
stores the result, and `frame` adds the heading and the state of git when it is given.
"""
