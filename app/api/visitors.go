package api

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/netip"
	"strings"

	"lastpiece/solverctl/review"
)

// visitors tells people apart by their addresses, and gives them names that do not reveal those.
type visitors struct {
	trustProxy bool
	// secret lasts as long as the process. Without it, trying all addresses would find the one behind a name.
	secret []byte
}

func newVisitors(trustProxy bool) visitors { return visitors{trustProxy, []byte(rand.Text())} }

// householdBits is the part of an IPv6 address that its user cannot choose.
const householdBits = 64

// addressOf is the zero Addr for a peer that has none, so that all those count as one visitor.
func (v visitors) addressOf(r *http.Request) netip.Addr {
	peer := r.RemoteAddr
	if forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ","); v.trustProxy && forwarded != "" {
		// The proxy wrote the last entry, and the visitor any before it.
		peer = strings.TrimSpace(forwarded[strings.LastIndexByte(forwarded, ',')+1:])
	}
	address, err := netip.ParseAddr(peer)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(peer)
		address = withPort.Addr()
	}
	if address = address.Unmap(); address.Is6() && !address.IsLoopback() {
		return netip.PrefixFrom(address, householdBits).Masked().Addr()
	}
	return address
}

func (v visitors) nameOf(r *http.Request) review.Visitor {
	digest := hmac.New(sha256.New, v.secret)
	digest.Write(v.addressOf(r).AsSlice())
	return review.Visitor(fmt.Sprintf("visitor %x", digest.Sum(nil)[:6]))
}
