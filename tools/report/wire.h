// Messages between our processes, as bytes. All are built on one machine, so numbers travel as they lie in memory.
// Any other struct lists its members in a static `fields`. Decoding checks every length.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

namespace warpwise::wire {

template <typename T>
constexpr bool isVariant = false;
template <typename... Alternatives>
inline constexpr bool isVariant<std::variant<Alternatives...>> = true;

/// The one byte of an empty type is never set, and would make two equal messages differ.
template <typename T>
constexpr std::size_t sizeOf = std::is_empty_v<T> ? 0 : sizeof(T);

/// `bytes` is a std::string, or anything else with its append.
template <typename T>
void put(auto& bytes, const T& value) {
    if constexpr (isVariant<T>) {
        put(bytes, static_cast<std::uint8_t>(value.index()));
        std::visit([&](const auto& alternative) { put(bytes, alternative); }, value);
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
        put(bytes, value.size());
        bytes.append(value.data(), value.size());
    } else if constexpr (requires { T::fields(value); }) {
        std::apply([&](const auto&... field) { (put(bytes, field), ...); }, T::fields(value));
    } else if constexpr (requires { value.second; }) {
        put(bytes, value.first);
        put(bytes, value.second);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeOf<T>);
    } else {
        put(bytes, value.size());
        for (const auto& element : value) put(bytes, element);
    }
}

inline std::string_view takeBytes(std::string_view& bytes, std::size_t count) {
    if (count > bytes.size()) throw std::length_error("A message is cut short.");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

template <typename T>
void take(std::string_view& bytes, T& value);

template <typename T>
T take(std::string_view& bytes) {
    T value{}; // NOLINT(bugprone-invalid-enum-default-initialization): the next line sets it
    take(bytes, value);
    return value;
}

template <typename Variant, std::size_t... Index>
void takeAlternative(std::string_view& bytes, Variant& value, std::index_sequence<Index...>) {
    const auto wanted = take<std::uint8_t>(bytes);
    if (wanted >= sizeof...(Index)) throw std::length_error("A message is of no known type.");
    ((wanted == Index ? take(bytes, value.template emplace<Index>()) : void()), ...);
}

/// A string_view points into the bytes.
template <typename T>
void take(std::string_view& bytes, T& value) {
    if constexpr (isVariant<T>) {
        takeAlternative(bytes, value, std::make_index_sequence<std::variant_size_v<T>>());
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
        value = takeBytes(bytes, take<std::size_t>(bytes));
    } else if constexpr (std::is_same_v<T, bool>) {
        value = take<std::uint8_t>(bytes) != 0;
    } else if constexpr (requires { T::fields(value); }) {
        std::apply([&](auto&... field) { (take(bytes, field), ...); }, T::fields(value));
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        takeBytes(bytes, sizeOf<T>).copy(reinterpret_cast<char*>(&value), sizeOf<T>);
    } else if constexpr (requires { typename T::mapped_type; }) {
        for (auto left = take<std::size_t>(bytes); left > 0; --left)
            take(bytes, value[take<typename T::key_type>(bytes)]);
    } else {
        for (auto left = take<std::size_t>(bytes); left > 0; --left) take(bytes, value.emplace_back());
    }
}

template <typename Message>
std::string encode(const Message& message) {
    std::string bytes;
    put(bytes, message);
    return bytes;
}

/// Throws std::length_error for bytes that are no such message.
template <typename Message>
Message decode(std::string_view bytes) {
    return take<Message>(bytes);
}

} // namespace warpwise::wire
