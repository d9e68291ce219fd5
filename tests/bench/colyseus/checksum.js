/**
 * A checksum of positions, whatever their order.
 * @param {Iterable<{ x: number, y: number }>} entities
 */
export function checksum(entities) {
  let sum = 0;
  for (const { x, y } of entities) sum = (sum + Math.imul(x + 1, 65599) + y) | 0;
  return sum;
}
