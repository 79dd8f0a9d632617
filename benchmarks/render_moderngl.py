"""Times moderngl on llvmpipe, drawing our mannequin for our encoder, in its own environment.

It gets four samples a pixel and a patterned floor, as we do, but draws no shadow.
On Debian it needs the packages libegl1, libgl1 and libgl1-mesa-dri.
"""

import json
import os
import sys
import time

import av
import moderngl
import numpy as np

VERTEX = """#version 330
uniform mat4 poses[%d];
uniform vec2 lens;
in vec3 point, normal;
in float frame;
out vec3 facing, place;
void main() {
    mat4 pose = poses[int(frame)];
    vec4 seen = pose * vec4(point, 1);
    facing = mat3(pose) * normal;
    place = point;
    gl_Position = vec4(seen.xy * lens, seen.z - 1, seen.z);
}"""
WOOD = """#version 330
in vec3 facing;
out vec3 colour;
void main() {
    colour = vec3(0.95, 0.77, 0.57) * (0.7 + 0.3 * dot(normalize(facing), vec3(-0.5, -0.62, -0.6)));
}"""
FLOOR = """#version 330
in vec3 facing, place;
out vec3 colour;
void main() {
    colour = vec3(0.87 + 0.04 * mod(floor(place.x / 0.75) + floor(place.z / 0.75), 2) * facing.y);
}"""


def main() -> None:
    job = json.loads(sys.argv[1])
    width, height = size = job["width"], job["height"]
    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    gl = moderngl.create_standalone_context(backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    if "llvmpipe" not in gl.info["GL_RENDERER"]:
        raise SystemExit(f"expected llvmpipe, not {gl.info['GL_RENDERER']}")
    gl.enable(moderngl.DEPTH_TEST)
    sampled, resolved = gl.simple_framebuffer(size, samples=4), gl.simple_framebuffer(size)
    sampled.use()

    frames, seconds = 0, 0.0
    for scene in map(np.load, job["scenes"]):
        poses = scene["poses"].astype("f4").swapaxes(-1, -2).copy()
        world = poses.shape[1] - 1
        floor = [(x, 0, z, 0, 1, 0, world) for x in (-12, 12) for z in (-12, 12)]
        meshes = []
        for shader, vertices, indices in (
            (WOOD, scene["vertices"], scene["indices"]),
            (FLOOR, np.array(floor), np.array([0, 1, 2, 1, 3, 2])),
        ):
            program = gl.program(VERTEX % (world + 1), shader)
            program["lens"] = tuple(2 * scene["focal"] / np.array(size))
            layout = (gl.buffer(vertices.astype("f4")), "3f 3f 1f", "point", "normal", "frame")
            meshes.append(gl.vertex_array(program, [layout], gl.buffer(indices.astype("i4"))))
            meshes[-1].render()

        start = time.process_time()
        with av.open(job["out"], "w") as container:
            stream = container.add_stream("libx264", job["rate"], dict(job["x264"]))
            stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
            stream.codec_context.thread_count = 1
            pixels = np.empty((height, width, 4), np.uint8)
            for pose in poses:
                sampled.clear(0.96, 0.96, 0.96)
                for mesh in meshes:
                    mesh.program["poses"].write(pose)
                    mesh.render()
                gl.copy_framebuffer(resolved, sampled)
                resolved.read_into(pixels, components=4)
                container.mux(stream.encode(av.VideoFrame.from_numpy_buffer(pixels, "rgba")))
            container.mux(stream.encode(None))
        frames, seconds = frames + len(poses), seconds + time.process_time() - start
    print(json.dumps({"moderngl": frames / seconds}))


if __name__ == "__main__":
    main()
