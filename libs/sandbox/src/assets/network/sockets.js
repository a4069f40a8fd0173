// Runs inside a network namespace, where it opens sockets and hands them to its parent. A socket
// stays in the network where it was made, so the parent can then serve it from outside.
//
// In: `{ id, open: 'listen' | 'bind' | 'connect', host, port }`. Out: `{ id, error? }`, with the socket.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const when = (socket, event) => once(socket, event).then(() => socket);
const OPEN = {
  listen: (at) => when(createServer((early) => early.destroy()).listen(at), 'listening'),
  bind: ({ host, port }) => when(createSocket('udp4').bind(port, host), 'listening'),
  // Paused, or this process would read what a server says first.
  connect: (at) => when(connect(at).pause(), 'connect'),
};

process.on('message', ({ id, open, host, port }) =>
  OPEN[open]({ host, port }).then(
    (socket) => process.send({ id }, socket, () => socket.close?.()),
    (error) => process.send({ id, error: error.message }),
  ),
);
process.on('disconnect', () => process.exit());
process.send({ pid: process.pid });
