"""The worker: the short detached process that turns journals into notes, so that no hook has to. See `turn`."""
