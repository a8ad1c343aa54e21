package remote

import (
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
)

const (
	// loginLife ends even an idle connection of a revoked token. A worker in good standing connects again by itself.
	loginLife = time.Hour
	// maxSubscriptions is ten times what a worker needs.
	maxSubscriptions = 40
)

// admit answers a NATS server that asks whether a client may connect, and with what rights.
func (h *Hub) admit(message *nats.Msg) {
	asked, err := jwt.DecodeAuthorizationRequestClaims(string(message.Data))
	if err != nil || message.Reply == "" {
		return
	}
	issuer, _ := h.key.pair(nkeys.PrefixByteAccount)
	answer := jwt.NewAuthorizationResponseClaims(asked.UserNkey)
	answer.Audience = asked.Server.ID
	_, known, err := h.config.ResultStore.Holder(h.ctx, asked.ConnectOptions.Token)
	if known {
		answer.Jwt, err = h.rightsOf(seatOf(asked.ConnectOptions.Token), asked.UserNkey).Encode(issuer)
	}
	h.complain(err)
	if !known || err != nil {
		answer.Error = ErrRefused.Error()
	}
	encoded, err := answer.Encode(issuer)
	if err == nil {
		err = message.Respond([]byte(encoded))
	}
	h.complain(err)
}

func (h *Hub) rightsOf(s seat, user string) *jwt.UserClaims {
	rights := jwt.NewUserClaims(user)
	rights.Audience, rights.Expires, rights.Subs = account, time.Now().Add(h.config.loginLife).Unix(), maxSubscriptions
	stream := "OBJ_" + s.bucket()
	rights.Pub.Allow.Add(s.requests(), "$O."+s.bucket()+".>",
		"$JS.API.STREAM.INFO."+stream, "$JS.API.STREAM.PURGE."+stream, "$JS.API.DIRECT.GET."+stream+".>")
	rights.Sub.Allow.Add(s.inbox() + ".>")
	return rights
}
