// Compares the names of people and of groups, whatever their case, accents and punctuation.
#pragma once

#include <string>
#include <vector>

namespace warpwise {

/// The name's words run together, starting from each in turn: the family name may come first or last, and may be
/// several words. "Doe, Jane" gives "doejane" and "janedoe".
std::vector<std::string> rotationsOf(const std::string& name);

/// Whether they have the same words, in any order. Either may be run together, as in Canvas's "doejane".
bool isSameName(const std::string& one, const std::string& other);

/// Whether `shorter` is at least two of the words of `longer`, as a name is without its middle name.
bool isShortFor(const std::string& shorter, const std::string& longer);

/// Whether a name in a download can be that of the listed person, perhaps with something added or left out.
bool canBeNameOf(const std::string& sent, const std::string& listed);

/// Whether they share a word, or differ by a slip or two of the fingers.
bool looksLike(const std::string& one, const std::string& other);

/// Whether it has a word such as "team" in it.
bool looksLikeGroup(const std::string& name);

/// Folded, and without such a word in front: "Team 3" and "3" are one group.
std::string bareGroupName(const std::string& name);

/// An id as it is compared: in lower case, and without leading zeros.
std::string plainId(const std::string& id);

/// What stands before the @ of an address.
std::string mailboxOf(const std::string& id);

} // namespace warpwise
