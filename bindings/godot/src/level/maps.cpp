#include "level/maps.hpp"

#include <map>

namespace deadeye::godot {
namespace {

/// One kind of tile, flipped in one way, on one physics layer.
struct Tile {
    Faces<Vec2> faces{};
    std::optional<MaterialId> material{};
};

/// The bits of an alternative tile's number that say how it is placed, from TileSetAtlasSource.
constexpr std::int64_t flipped_in_x = 1 << 12;
constexpr std::int64_t flipped_in_y = 1 << 13;
constexpr std::int64_t transposed = 1 << 14;

Frame<Vec2> flips_of(std::int64_t alternative) {
    Frame<Vec2> frame;
    if ((alternative & transposed) != 0) std::swap(frame.axes[0], frame.axes[1]);
    for (Vec2& axis : frame.axes) {
        if ((alternative & flipped_in_x) != 0) axis.x = -axis.x;
        if ((alternative & flipped_in_y) != 0) axis.y = -axis.y;
    }
    return frame;
}

Tile read_tile(const Object& map, const Object& data, std::int64_t alternative, std::int64_t layer,
               Catalog<Vec2>& catalog) {
    Tile tile;
    const auto polygons = data.call<std::int64_t>("get_collision_polygons_count"_name, layer);
    for (std::int64_t i = 0; i < polygons; ++i) {
        auto corners = data.call<std::vector<Vec2>>("get_collision_polygon_points"_name, layer, i);
        tile.faces.append(outline(std::move(corners)), flips_of(alternative));
    }
    if (!data.call<bool>("has_custom_data"_name, material_key)) return tile;
    const Variant custom = data.call("get_custom_data"_name, material_key);
    if (const Object material(custom); material.native<MaterialResource>() != nullptr)
        tile.material = catalog.material_id(material);
    else if (custom.is_true())
        warn_once(map, std::string("a tile's ") + material_key + " data is not a DeadeyeMaterial, so it is ignored.");
    return tile;
}

Faces<Vec2> tile_faces(const Object& map, std::int64_t layer, Catalog<Vec2>& catalog) {
    std::map<std::pair<ObjectId, std::int64_t>, Tile> tiles;
    Faces<Vec2> faces;
    for (const Cell<2>& cell : items_of<Cell<2>>(map.call("get_used_cells"_name))) {
        // A scene tile has none. Its nodes are in the tree, and are found there.
        const auto data = map.call<Object>("get_cell_tile_data"_name, cell);
        if (!data) continue;
        const auto alternative = map.call<std::int64_t>("get_cell_alternative_tile"_name, cell);
        const auto [entry, is_new] = tiles.try_emplace({data.id(), alternative});
        Tile& tile = entry->second;
        if (is_new) tile = read_tile(map, data, alternative, layer, catalog);
        if (tile.faces.indices.empty()) continue;

        faces.append(tile.faces, {.origin = map.call<Vec2>("map_to_local"_name, cell)});
        faces.materials.resize(faces.count(), tile.material);
        faces.cells.resize(faces.count(), cell);
    }
    remove_inner_edges(faces);
    return faces;
}

/// One shape of an item of a MeshLibrary.
struct ItemShape {
    std::shared_ptr<const Form<Vec3>> form;
    Frame<Vec3> frame;
};

std::vector<ItemShape> read_item(const Object& map, std::int64_t item, Shapes<Vec3>& shapes) {
    const auto library = map.get<Object>("mesh_library"_name);
    if (!library.call("get_item_list"_name).call("has"_name, item).is_true()) return {};
    // Each shape is followed by its transform.
    const Variant list = library.call("get_item_shapes"_name, item);
    std::vector<ItemShape> read;
    for (std::size_t i = 0; i + 1 < list.size(); i += 2) {
        std::shared_ptr<const Form<Vec3>> form = shapes.form_of(list[i].as<Object>(), map);
        if (!form) continue;
        if (form->primitive() && form->primitive()->shape == Shape::box) {
            const auto as_faces = std::make_shared<Form<Vec3>>(box_faces(form->primitive()->extent));
            as_faces->depend_on(form);
            form = as_faces;
        }
        read.push_back({form, list[i + 1].as<Frame<Vec3>>()});
    }
    return read;
}

Frame<Vec3> cell_frame(const Object& map, const Cell<3>& cell, double scale) {
    const std::array<Variant, 2> parts{map.call("get_cell_item_basis"_name, cell), map.call("map_to_local"_name, cell)};
    auto frame = Variant::construct(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, parts).as<Frame<Vec3>>();
    for (Vec3& axis : frame.axes) axis = axis * scale;
    return frame;
}

}  // namespace

std::vector<Solid<Vec2>> tile_map_solids(const Object& map, Catalog<Vec2>& catalog) {
    const auto tile_set = map.get<Object>("tile_set"_name);
    const bool collides = map.get<bool>("enabled"_name) && map.get<bool>("collision_enabled"_name);
    const std::int64_t layers = collides ? tile_set.call<std::int64_t>("get_physics_layers_count"_name) : 0;
    std::vector<Solid<Vec2>> solids;
    for (std::int64_t layer = 0; layer < layers; ++layer) {
        const auto material = tile_set.call<Object>("get_physics_layer_physics_material"_name, layer);
        solids.push_back({.form = std::make_shared<Form<Vec2>>(tile_faces(map, layer, catalog)),
                          .part = map,
                          .layers = tile_set.call<std::uint32_t>("get_physics_layer_collision_layer"_name, layer),
                          .material = catalog.material_id(material)});
    }
    return solids;
}

std::vector<Solid<Vec3>> grid_map_solids(const Object& map, Shapes<Vec3>& shapes) {
    const auto layers = map.get<std::uint32_t>("collision_layer"_name);
    const auto scale = map.get<double>("cell_scale"_name);
    std::map<std::int64_t, std::vector<ItemShape>> items;
    std::vector<Solid<Vec3>> solids;
    Faces<Vec3> faces;
    for (const Cell<3>& cell : items_of<Cell<3>>(map.call("get_used_cells"_name))) {
        const auto [item, is_new] = items.try_emplace(map.call<std::int64_t>("get_cell_item"_name, cell));
        if (is_new) item->second = read_item(map, item->first, shapes);
        const Frame<Vec3> frame = cell_frame(map, cell, scale);
        for (const ItemShape& shape : item->second) {
            if (shape.form->primitive())
                solids.push_back(
                    {.form = shape.form, .frame = frame * shape.frame, .part = map, .layers = layers, .cell = cell});
            else
                faces.append(shape.form->faces(), frame * shape.frame);
        }
        faces.cells.resize(faces.count(), cell);
    }
    const auto joined = std::make_shared<Form<Vec3>>(std::move(faces));
    for (const auto& item : items) {
        for (const ItemShape& shape : item.second) joined->depend_on(shape.form);
    }
    solids.push_back({.form = joined, .part = map, .layers = layers});
    return solids;
}

}  // namespace deadeye::godot
