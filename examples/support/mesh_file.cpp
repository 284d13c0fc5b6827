#include "mesh_file.hpp"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <span>
#include <stdexcept>

MeshData read_mesh(const std::string& path) {
    Assimp::Importer importer;
    importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS, aiComponent_NORMALS | aiComponent_TEXCOORDS);
    const aiScene* scene =
        importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_RemoveComponent | aiProcess_Triangulate |
                                    aiProcess_PreTransformVertices | aiProcess_JoinIdenticalVertices);
    if (scene == nullptr) {
        const std::string cause = importer.GetErrorString();
        throw std::runtime_error("cannot read " + path + ": " + cause.substr(0, cause.find('\n')));
    }

    MeshData data;
    for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
        const auto first = static_cast<std::uint32_t>(data.vertices.size());
        for (const aiVector3D& v : std::span(part->mVertices, part->mNumVertices)) {
            data.vertices.push_back({v.x, v.y, v.z});
        }
        for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
            if (face.mNumIndices != 3) continue;  // a point or a line
            data.faces.push_back({first + face.mIndices[0], first + face.mIndices[1], first + face.mIndices[2]});
        }
    }
    if (data.faces.empty()) throw std::runtime_error(path + " holds no triangle");
    return data;
}
