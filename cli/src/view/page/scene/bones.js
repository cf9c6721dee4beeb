// A skeleton's solid bones as one mesh. The vertex shader stretches each between its two joints.

/** @import { Bone } from "../protocol.js" */

/**
 * A vertex has 7 floats: its normal with the bone along Z, the two joints, its share of the way, and the radius.
 * @param {Bone[]} bones
 * @param {number} sides Around a bone.
 * @param {number} rings From the pole of a round end to where it meets the cone.
 */
export function boneMesh(bones, sides, rings) {
  const [vertices, triangles] = /** @type {number[][]} */ ([[], []]);
  for (const { joints, along, radii } of bones) {
    const first = vertices.length / 7;
    for (const end of [0, 1]) {
      for (let ring = 0; ring <= rings; ring++) {
        const latitude = (ring / rings + end - 1) * (Math.PI / 2);
        for (let side = 0; side < sides; side++) {
          const [around, girth] = [(side / sides) * 2 * Math.PI, Math.cos(latitude)];
          vertices.push(
            girth * Math.cos(around),
            girth * Math.sin(around),
            Math.sin(latitude),
            ...joints,
            along[end],
            radii[end],
          );
        }
      }
    }
    for (let band = 0; band <= 2 * rings; band++) {
      for (let side = 0; side < sides; side++) {
        const [a, b] = [side, (side + 1) % sides].map((corner) => first + band * sides + corner);
        // At a pole, one triangle of each pair has no area.
        if (band > 0) triangles.push(a, b, b + sides);
        if (band < 2 * rings) triangles.push(a, b + sides, a + sides);
      }
    }
  }
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles) };
}
