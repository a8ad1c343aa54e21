// Package remote carries tasks from a server's Hub to the Clients on lent machines, and their results back, over NATS.
//
// Tasks wait in a JetStream work queue, whose ack wait is the lease. The hub takes them out on a worker's behalf and
// passes its renewals on, because NATS cannot limit the right to acknowledge to one's own messages. So a worker may
// touch only its own subjects and its own bucket of the object store.
//
// The package checks who speaks, and that a result is well formed. Whether it is true is for the ResultStore to judge.
package remote
