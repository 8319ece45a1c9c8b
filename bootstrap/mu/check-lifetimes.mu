# Makes sure that no addr outlives what it points at.
#
# An addr can only be in a variable: never in a record, on the heap or in an output. So it is enough that
# no variable gets the addr of one that is declared in a deeper block. The checker notes each way in which
# an addr flows from one variable to another, in any order and on any path. At the end of the function it
# finds the deepest variable that each may point into, and refuses a flow that takes such an addr further out.
#
# Flows run between nodes. Node 2v + 1 is the addrs that variable v holds, and 2v + 2 is v's own address.
# Once a variable that holds addrs has its address taken, any `(addr addr T)` may reach it. All such
# variables share what they point at, through node 0.

const Shared-node 0

# The node for the addr that an operand holds, or Not-found for a literal.
fn node-of operand: (addr operand) -> _: int {
  {
    break-if operand.variable != Not-found
    return Not-found
  }
  {
    break-if operand.place != Place-indirect
    return Shared-node
  }
  var node: int <- variable-node operand.variable
  return node
}

fn variable-node variable: int -> _: int {
  var node: int <- copy variable
  node <- add node
  node <- increment
  return node
}

fn copy-addr self: (addr program), source: (addr operand), target: (addr operand) {
  var from: int <- node-of source
  break-if from = Not-found
  var to: int <- node-of target
  add-flow self, from, to
}

# `output` gets an addr into `object`.
fn take-address self: (addr program), object: (addr operand), output: (addr operand) {
  break-if self.refused?
  break-if self.dead-code.depth != 0
  var to: int <- variable-node output.variable
  var contents: int <- variable-node object.variable
  {
    break-if object.place != Place-indirect
    add-flow self, contents, to
    return
  }
  var own-address: int <- copy contents
  own-address <- increment
  add-flow self, own-address, to
  break-if self.types[object.type].addr-count = 0
  add-flow self, contents, Shared-node
  add-flow self, Shared-node, contents
  var depth: int <- node-depth self, own-address
  # Not-found is above any depth, as an unsigned number.
  break-if depth u>= self.lifetimes.shared-depth
  copy-to self.lifetimes.shared-depth, depth
}

fn add-flow self: (addr program), from: int, to: int {
  break-if self.dead-code.depth != 0
  var id: int <- copy self.lifetimes.flow-count
  var room: int <- length self.lifetimes.flows
  grow-if-full &self.lifetimes.flows, room, id
  increment self.lifetimes.flow-count
  copy-to self.lifetimes.flows[id].from, from
  copy-to self.lifetimes.flows[id].to, to
  copy-to self.lifetimes.flows[id].position, self.text.start
}

fn node-depth self: (addr program), node: int -> _: int {
  {
    break-if node != Shared-node
    {
      break-if self.lifetimes.shared-depth = Not-found
      return self.lifetimes.shared-depth
    }
    return 0
  }
  var id: int <- copy node
  id <- decrement
  id <- shift-right 1
  {
    # A parameter lasts no longer than the function's own block, unless that is restarted.
    break-if self.body.variables[id].depth != 0
    break-if self.lifetimes.function-restarts?
    var odd: int <- copy node
    odd <- and 1
    break-if odd = 0
    return 1
  }
  return self.body.variables[id].depth
}

fn check-lifetimes self: (addr program) {
  var outward?: boolean <- any-outward-flow? self
  break-unless outward?
  link-flows self
  find-reaches self
  var id: int <- copy 0
  {
    break-if id >= self.lifetimes.flow-count
    var flow: (addr flow) <- copy &self.lifetimes.flows[id]
    id <- increment
    var reach: int <- copy self.lifetimes.reaches.items[flow.from]
    var depth: int <- node-depth self, flow.to
    loop-if reach <= depth
    refuse self, flow.position, flow.position, "this keeps an addr after the variable that it points into is gone"
  }
}

fn any-outward-flow? self: (addr program) -> _: boolean {
  var id: int <- copy 0
  {
    break-if id >= self.lifetimes.flow-count
    var flow: (addr flow) <- copy &self.lifetimes.flows[id]
    id <- increment
    var from: int <- node-depth self, flow.from
    var to: int <- node-depth self, flow.to
    loop-if from <= to
    return 1/true
  }
  return 0/false
}

# Makes a list of the flows from each node.
fn link-flows self: (addr program) {
  copy-to self.lifetimes.first-flows.count, 0
  var node-count: int <- variable-node self.body.variable-count
  pad-ints &self.lifetimes.first-flows, node-count, Not-found
  var id: int <- copy 0
  {
    break-if id >= self.lifetimes.flow-count
    var flow: (addr flow) <- copy &self.lifetimes.flows[id]
    copy-to flow.next, self.lifetimes.first-flows.items[flow.from]
    copy-to self.lifetimes.first-flows.items[flow.from], id
    id <- increment
    loop
  }
}

# Spreads each variable's address along the flows.
fn find-reaches self: (addr program) {
  copy-to self.lifetimes.reaches.count, 0
  pad-ints &self.lifetimes.reaches, self.lifetimes.first-flows.count, 0
  copy-to self.scratch.count, 0
  var node: int <- copy Shared-node
  {
    node <- add 2
    break-if node >= self.lifetimes.reaches.count
    var depth: int <- node-depth self, node
    copy-to self.lifetimes.reaches.items[node], depth
    push-int &self.scratch, node
    loop
  }
  {
    break-if self.scratch.count = 0
    node <- pop-int &self.scratch
    spread-reach self, node, &self.scratch
    loop
  }
}

# A reach stops growing at its node's own depth, so only the flow that goes too far is blamed.
fn spread-reach self: (addr program), node: int, grown: (addr int-vector) {
  var reach: int <- copy self.lifetimes.reaches.items[node]
  var id: int <- copy self.lifetimes.first-flows.items[node]
  {
    break-if id = Not-found
    var flow: (addr flow) <- copy &self.lifetimes.flows[id]
    id <- copy flow.next
    var depth: int <- node-depth self, flow.to
    {
      break-if depth <= reach
      depth <- copy reach
    }
    loop-if depth <= self.lifetimes.reaches.items[flow.to]
    copy-to self.lifetimes.reaches.items[flow.to], depth
    push-int grown, flow.to
    loop
  }
}
