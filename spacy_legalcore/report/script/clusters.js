// The mentions of each event, once the reviewer's removed links are left out.

// None is near the orange of a time.
const HUES = [230, 350, 150, 295, 190, 125];
const COLOUR_REACH = 8;

// Sets each event's `peers`, and `hue` on a list of peers.
export function buildClusters(contract, removedLinks) {
  const { events } = contract;
  const removed = new Map(removedLinks.map((link) => [contract.eventAt(link.mention), link]));
  for (const event of events) {
    const earlier = event.antecedent && contract.eventAt(event.antecedent);
    const link = removed.get(event);
    const isRemoved = link && earlier?.peers.includes(contract.eventAt(link.antecedent));
    event.removedLink = isRemoved ? link : undefined;
    event.linkedTo = isRemoved ? undefined : earlier;
    event.peers = event.linkedTo?.peers ?? [];
    event.position = event.peers.push(event) - 1;
  }
  const linked = events.filter((event) => event.peers.length > 1);
  const order = new Map(linked.map((event, i) => [event, i]));
  const clusters = linked.filter((event) => !event.position).map((event) => event.peers);
  // The largest have the most neighbours, so they choose first.
  for (const peers of clusters.sort((a, b) => b.length - a.length)) {
    const clashes = new Map(HUES.map((hue) => [hue, 0]));
    for (const event of peers) {
      for (let step = -COLOUR_REACH; step <= COLOUR_REACH; step++) {
        const hue = linked[order.get(event) + step]?.peers.hue;
        if (hue) clashes.set(hue, clashes.get(hue) + 50 ** -Math.abs(step));
      }
    }
    peers.hue = HUES.reduce((best, hue) => (clashes.get(hue) < clashes.get(best) ? hue : best));
  }
  contract.clusterCount = clusters.length;
}
