"""Renders the scene that comes as JSON on stdin to the PNG named by the last argument."""

import json
import math
import sys

import bpy
from mathutils import Vector

PIXELS = (640, 480)
SAMPLES = 48
TOWARDS_CAMERA = Vector((0.55, -1, 0.5)).normalized()

mesh = bpy.ops.mesh
SHAPES = {
    "cube": mesh.primitive_cube_add,
    "sphere": lambda: mesh.primitive_uv_sphere_add(segments=96, ring_count=48),
    "cylinder": lambda: mesh.primitive_cylinder_add(vertices=96),
    "cone": lambda: mesh.primitive_cone_add(vertices=96),
    "torus": lambda: mesh.primitive_torus_add(major_segments=96, minor_segments=48),
    "plane": mesh.primitive_plane_add,
}


def linear(colour):
    """A colour as the web writes it, in the linear light that Blender works in."""
    parts = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    return [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts] + [1]


def node_of(owner, kind):
    owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type == kind)


def add_solid(given):
    SHAPES[given["shape"]]()
    solid = bpy.context.active_object
    # A plane has no height to scale, and a scale of nothing cannot be rendered.
    solid.scale = [
        max(wanted, 0.001) / own if own > 0 else 1
        for wanted, own in zip(given["size"], solid.dimensions)
    ]
    solid.location = given["position"]
    solid.rotation_euler = [math.radians(angle % 360) for angle in given["rotation"]]
    material = bpy.data.materials.new("Colour")
    node_of(material, "BSDF_PRINCIPLED").inputs["Base Color"].default_value = linear(given["colour"])
    solid.data.materials.append(material)
    return solid


def add_camera(scene, solids):
    """It stands just far enough away to see a sphere that holds all the solids."""
    bpy.context.view_layer.update()
    corners = [s.matrix_world @ Vector(corner) for s in solids for corner in s.bound_box]
    centre = Vector([(min(axis) + max(axis)) / 2 for axis in zip(*corners)])
    radius = max((corner - centre).length for corner in corners)
    half_view = math.radians(20)
    distance = radius / math.sin(half_view)
    bpy.ops.object.camera_add(
        location=centre + TOWARDS_CAMERA * distance,
        rotation=TOWARDS_CAMERA.to_track_quat("Z", "Y").to_euler(),
    )
    scene.camera = bpy.context.active_object
    lens = scene.camera.data
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = 2 * half_view
    lens.clip_start, lens.clip_end = distance / 100, distance * 3


def add_light(scene):
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(45), 0, math.radians(-25)))
    bpy.context.active_object.data.energy = 1.5
    scene.world = bpy.data.worlds.new("Sky")
    node_of(scene.world, "BACKGROUND").inputs["Color"].default_value = (0.7, 0.7, 0.7, 1)


def render(scene, path):
    # Cycles on the CPU needs no display, and Debian's build has no denoiser.
    scene.render.engine = "CYCLES"
    scene.cycles.device = "CPU"
    scene.cycles.samples = SAMPLES
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = PIXELS
    scene.render.resolution_percentage = 100
    scene.render.image_settings.file_format = "PNG"
    # Otherwise the file holds the time and the machine's paths.
    for name in dir(scene.render):
        if name.startswith("use_stamp"):
            setattr(scene.render, name, False)
    scene.render.filepath = path
    bpy.ops.render.render(write_still=True)


def main():
    given = json.load(sys.stdin)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    add_camera(scene, [add_solid(each) for each in given["objects"]])
    add_light(scene)
    render(scene, sys.argv[-1])


main()
